# summary, predict, influence and car's vif and avPlot, with and without case weights.
# Run in this folder: Rscript make_checks.R
d <- read.csv("formulas_data.csv")
cases <- d[1:40, ]
cases$w[7] <- 0
new <- d[41:44, ]
formulas <- c("y ~ a + b + k", "log(y) ~ a + g + factor(k)", "y ~ b + poly(a, 3) + g + b:g", "y ~ a", "y ~ 1")
rows <- list()
for (f in formulas) for (weighted in c(FALSE, TRUE)) {
  # R's poly would learn its basis from a case of weight 0 too, and ours does not.
  used <- if (weighted) cases[cases$w > 0, ] else transform(cases, w = 1)
  fit <- lm(as.formula(f), used, weights = w)
  s <- summary(fit)
  n_terms <- length(labels(terms(fit)))
  values <- list(
    estimate = s$coefficients[, 1], std_error = s$coefficients[, 2], t = s$coefficients[, 3],
    p_value = s$coefficients[, 4], sigma = s$sigma, r2 = s$r.squared, adj_r2 = s$adj.r.squared,
    f = if (n_terms) s$fstatistic[1] else NaN,
    f_p_value = if (n_terms) pf(s$fstatistic[1], s$fstatistic[2], s$fstatistic[3], lower.tail = FALSE) else NaN,
    leverage = hatvalues(fit), studentised_residual = rstudent(fit), cooks_distance = cooks.distance(fit),
    vif = if (n_terms > 1) as.matrix(suppressMessages(car::vif(fit)))[, 1] else rep(1, n_terms),
    prediction = predict(fit, new, interval = "prediction", level = 0.9, weights = if (weighted) new$w else 1),
    mean = predict(fit, new, interval = "confidence", level = 0.9))
  if (f == formulas[1]) {
    pdf(NULL)
    values$added_variable <- car::avPlot(fit, "b", id = FALSE)
  }
  for (name in names(values)) rows[[length(rows) + 1]] <- data.frame(
    formula = f, weighted = weighted, name = name, values = paste(sprintf("%.13g", values[[name]]), collapse = " "))
}
write.csv(do.call(rbind, rows), "checks.csv", row.names = FALSE)
