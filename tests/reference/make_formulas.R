# R's lm on formulas of many kinds, with and without case weights.
# Run in this folder: Rscript make_formulas.R
library(splines)
set.seed(1)
n <- 44
d <- data.frame(a = runif(n, 1, 9), b = runif(n, 1, 3), k = rep(c(4, 6, 8, 4), 11),
                g = sample(c("north", "east", "west"), n, TRUE), w = runif(n, 0.2, 5))
d$y <- 20 + d$a + sin(d$a) + d$b * (d$g == "east") + rnorm(n)
d$a[43:44] <- c(0.2, 9.9)  # The last four rows are new cases, and two lie beyond the others.
d[sapply(d, is.numeric)] <- round(d[sapply(d, is.numeric)], 3)
write.csv(d, "formulas_data.csv", row.names = FALSE)
cases <- d[1:40, ]
new <- d[41:44, ]

# Each is our formula, then R's if that differs. R's predict would take a mean again on new rows.
formulas <- list(
  "y - a ~ b + g", "log(y)^2 ~ a + b", "y / b ~ a", "1 / y ~ a", "-y ~ a", "y + a * b ~ k",
  "y - a ~ . - w", "y ~ a + I(1 / b) + I((a - 5)^2)", "y ~ log(a, 10) + log(b, base = 2)",
  "y ~ (a + b + g)^2 - a:b", "y ~ a * factor(k)", "y ~ poly(a, 3) * b", "y ~ bs(a, df = 5) + b",
  "y ~ ns(a, df = 3) + g", "y ~ ns(a, knots = c(3, 6))", "y ~ scale(a) * scale(b)",
  "y ~ I(a > 3 & b < 2 | !(k == 4)) + pmax(a - 5, 0)", "y ~ I((a > 3) + (b > 2)) + I(k %% 3)",
  "y ~ ifelse(g %in% c('east', 'west'), a, -b^2)",
  c("y ~ C(a > 5) + C(g, contr.sum)", "y ~ factor(a > 5) + g"),
  c("y ~ cr(a, df = 3)", "y ~ ns(a, df = 2)"),
  c("y ~ I((a - a.mean())^2)", "y ~ I((a - mean(cases$a))^2)"),
  c("y ~ I(abs(a - median(a)) / sd(b))", "y ~ I(abs(a - median(cases$a)) / sd(cases$b))")
)
joined <- function(x) paste(sprintf("%.15g", x), collapse = " ")
rows <- list()
for (f in formulas) for (weighted in c(FALSE, TRUE)) {
  model <- as.formula(f[length(f)])
  fit <- if (weighted) lm(model, cases, weights = w) else lm(model, cases)
  ends <- suppressWarnings(predict(fit, new, interval = "prediction", weights = 1))
  rows[[length(rows) + 1]] <- data.frame(
    formula = f[1], weighted = weighted, df = joined(anova(fit)$Df),
    sum_sq = joined(anova(fit)$"Sum Sq"), r2 = joined(summary(fit)$r.squared),
    type_2 = joined(car::Anova(fit)$"Sum Sq"), mean = joined(ends[, 1]), upper = joined(ends[, 3]))
}
write.csv(do.call(rbind, rows), "formulas.csv", row.names = FALSE)
