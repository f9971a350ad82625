# The lasso and ridge from glmnet, and cross-validated searches from leaps. Run: Rscript make_prediction.R
library(glmnet)
library(leaps)
d <- read.csv("../../datasets/diabetes.csv")[1:120, ]
d$group <- factor(c("a", "b", "c")[1 + (seq_len(120) %/% 7) %% 3])
fold <- 1 + seq_len(120)^2 %% 11  # six folds, of unequal sizes
fold <- as.integer(factor(fold))
w <- 1 + seq_len(120) %% 4
x <- model.matrix(y ~ ., d)[, -1]
lambda <- c(20, 8, 3, 1, 0.3, 0.05)
rows <- list()
keep <- function(case, values) rows[[case]] <<- data.frame(case, value = sprintf("%.12g", values))
exact <- function(f, x, y, ...) f(x, y, thresh = 1e-22, maxit = 1e7, ...)

keep("lasso", as.matrix(coef(exact(glmnet, x, d$y, lambda = lambda))))
keep("lasso weighted", as.matrix(coef(exact(glmnet, x, d$y, lambda = lambda, weights = w))))
keep("lasso wide", as.matrix(coef(exact(glmnet, x[8:17, ], d$y[8:17], lambda = lambda[1:4]))))
free <- !colnames(x) %in% c("age", "s1")
keep("lasso forced", as.matrix(coef(exact(glmnet, x, d$y, lambda = lambda * mean(free), penalty.factor = free))))
sd_y <- sqrt(mean((d$y - mean(d$y))^2))
keep("ridge", as.matrix(coef(exact(glmnet, x, d$y, lambda = lambda * sd_y, alpha = 0))))
keep("penalties", glmnet(x, d$y)$lambda[1:30])
for (case in c("cv lasso", "cv lasso weighted")) {
  cv <- exact(cv.glmnet, x, d$y, lambda = lambda, foldid = fold, weights = if (case == "cv lasso") w^0 else w)
  keep(case, c(cv$cvm, cv$cvsd, cv$lambda.min, cv$lambda.1se))
}

x <- x[, 1:10]
squared_errors <- function(train, method, weights = w^0) {
  found <- regsubsets(x[train, ], d$y[train], weights = weights[train], nvmax = 10, method = method)
  sapply(1:10, function(size) {
    chosen <- x[, summary(found)$which[size, -1], drop = FALSE]
    b <- coef(lm(d$y[train] ~ chosen[train, ], weights = weights[train]))
    (d$y[!train] - cbind(1, chosen[!train, ]) %*% b)^2
  })
}
for (method in c("exhaustive", "forward", "backward")) {
  keep(method, colSums(do.call(rbind, lapply(1:6, function(f) squared_errors(fold != f, method)))) / 120)
}
by_fold <- lapply(1:6, function(f) w[fold == f] * squared_errors(fold != f, "exhaustive", w))
keep("exhaustive weighted", colSums(do.call(rbind, by_fold)) / sum(w))
test <- squared_errors(seq_len(120) <= 80, "exhaustive")
keep("test error", c(colMeans(test), apply(test, 2, sd) / sqrt(40)))
write.csv(do.call(rbind, rows), "prediction.csv", row.names = FALSE, quote = FALSE)
