# Every subset of Hald's data with case weights, from lm, checked against leaps. Run: Rscript make_weighted.R
library(leaps)
d <- read.csv("../../datasets/hald.csv")
w <- c(1, 2.5, 0.5, 3, 0, 1, 4, 2, 0.25, 1, 1.5, 2, 6)
terms <- paste0("x", 1:4)
inside <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 4)))
out <- do.call(rbind, apply(inside, 1, function(row) {
  m <- lm(reformulate(c("1", terms[row]), "y"), d, weights = w)
  new <- predict(m, d[2, ], interval = "prediction", weights = 2.5)
  data.frame(terms = paste(terms[row], collapse = " + "), rss = deviance(m), r2 = summary(m)$r.squared,
             adj_r2 = summary(m)$adj.r.squared, press = sum((weighted.residuals(m) / (1 - hatvalues(m)))^2),
             leverage_2 = hatvalues(m)[2], residual_2 = residuals(m)[2], lower_2 = new[2], upper_2 = new[3])
}))
by_leaps <- summary(regsubsets(y ~ ., d[w > 0, ], weights = w[w > 0]))$rss
stopifnot(all.equal(by_leaps, as.vector(tapply(out$rss, rowSums(inside), min))[-1]))
write.csv(out, "hald_weighted.csv", row.names = FALSE)
