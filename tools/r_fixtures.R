# Writes R's answers for the models that tests/models/test_against_r.py checks.
#
#     Rscript tools/r_fixtures.R tests/fixtures/r

folder <- commandArgs(trailingOnly = TRUE)[1]
invisible(Sys.setlocale("LC_COLLATE", "C"))  # Levels sort by code point.

models <- read.table(sep = "|", strip.white = TRUE, fill = TRUE, quote = "",
                     col.names = c("data", "formula", "weights"), text = "
cars         | dist ~ speed                                         |
cars         | dist ~ 0 + speed                                     |
cars         | dist ~ speed + I(speed^2) - 1                        |
cars         | dist ~ poly(speed, 3)                                |
cars         | dist ~ 0 + poly(speed, 2)                            |
cars         | sqrt(dist) ~ poly(speed, 1)                          |
cars         | dist ~ speed                                         | 1/speed^2
cars         | dist ~ 1                                             |
Formaldehyde | optden ~ carb                                        |
Formaldehyde | optden ~ poly(carb, 2)                               | 1/carb
anscombe     | y3 ~ x3                                              |
anscombe     | y4 ~ x4                                              |
women        | weight ~ poly(height, degree = 2, raw = TRUE)        |
trees        | log(Volume) ~ log(Girth) + log(Height)               |
trees        | Volume ~ I(Girth^2 * Height/1e5) + I(1/Height)       |
trees        | log10(Volume) ~ log2(Girth) + exp(Height/50)         |
stackloss    | stack.loss ~ .                                       |
stackloss    | stack.loss ~ .^2 - Air.Flow:Acid.Conc.               |
mtcars       | mpg ~ wt * hp                                        |
mtcars       | mpg ~ (wt + hp + qsec)^2                             |
mtcars       | mpg ~ . - disp - carb                                |
mtcars       | mpg ~ factor(cyl) * wt                               | gear
mtcars       | mpg ~ factor(carb) + abs(wt - 3)                     |
mtcars       | mpg ~ factor(cyl) * factor(gear)                     |
mtcars       | mpg ~ wt + hp + I(wt - 0.50 * hp) + qsec             |
mtcars       | mpg ~ poly(wt, 2) * poly(hp, 2)                      |
mtcars       | mpg ~ poly(log(hp), 2):wt                            |
mtcars       | mpg ~ wt + qsec                                      | carb - 1
ToothGrowth  | len ~ supp * dose                                    |
ToothGrowth  | len ~ dose:supp                                      |
ToothGrowth  | len ~ 0 + dose:supp + factor(dose)                   |
ToothGrowth  | len ~ supp + supp:poly(dose, 2)                      |
warpbreaks   | breaks ~ wool * tension                              |
warpbreaks   | breaks ~ tension:wool + wool                         |
warpbreaks   | breaks ~ wool:tension                                |
PlantGrowth  | weight ~ group - 1                                   |
airquality   | Ozone ~ Solar.R + poly(Temp, 2) + factor(Month)      |
")

json <- function(value) {
  if (is.list(value) || !is.null(names(value))) {
    parts <- vapply(as.list(value), function(part) json(if (is.list(part)) part else unname(part)), "")
    return(paste0("{", paste0('"', names(value), '":', parts, collapse = ","), "}"))
  }
  cells <- if (is.character(value)) sprintf('"%s"', value)
           else ifelse(is.finite(value), sprintf("%.13g", value), "null")
  if (length(value) == 1 && !inherits(value, "AsIs")) cells
  else paste0("[", paste(cells, collapse = ","), "]")
}
rows <- function(values) I(unname(values))

answers <- function(name, formula, weights) {
  path <- file.path(folder, paste0(name, ".csv"))
  write.csv(get(name), path, row.names = FALSE)
  data <- read.csv(path)
  w <- if (nzchar(weights)) eval(str2lang(weights), data)
  model <- do.call(lm, list(as.formula(formula), data, weights = w))
  s <- summary(model)
  table <- s$coefficients
  kept <- rownames(table)
  named <- function(values) setNames(as.list(values), kept)

  weight <- if (is.null(w)) rep(1, nobs(model)) else model$weights
  used <- weight > 0
  new <- head(data[names(fitted(model))[used], ], 4)
  interval <- function(kind) rows(t(suppressWarnings(
    predict(model, new, interval = kind, level = 0.9, weights = head(weight[used], 4)))))
  x <- model.matrix(model)[, kept, drop = FALSE]
  inflation <- function(k) {
    centre <- if (attr(terms(model), "intercept")) weighted.mean(x[, k], weight) else 0
    sum(weight * (x[, k] - centre)^2) * s$cov.unscaled[k, k]
  }
  f <- if (is.null(s$fstatistic)) rep(NA_real_, 3) else unname(s$fstatistic)
  sequential <- anova(model)

  json(list(
    data = name, formula = formula, weights = weights,
    aliased = I(names(which(s$aliased))), n = nobs(model), df_residual = model$df.residual,
    coefficients = named(table[, 1]), standard_errors = named(table[, 2]),
    t_values = named(table[, 3]), p_values = named(table[, 4]),
    lower = named(confint(model, kept, 0.9)[, 1]), upper = named(confint(model, kept, 0.9)[, 2]),
    vif = named(sapply(kept, inflation)),
    sigma = s$sigma, r_squared = s$r.squared, adjusted_r_squared = s$adj.r.squared,
    f_statistic = f[1], f_p_value = pf(f[1], f[2], f[3], lower.tail = FALSE),
    aic = AIC(model), bic = BIC(model),
    anova_terms = I(rownames(sequential)), anova = rows(t(as.matrix(sequential))),
    fitted = rows(fitted(model)[used]), residuals = rows(residuals(model)[used]),
    leverage = rows(hatvalues(model)), cooks_distance = rows(cooks.distance(model)),
    standardized_residuals = rows(rstandard(model)), studentized_residuals = rows(rstudent(model)),
    leave_one_out_rmse = sqrt(mean(rstandard(model, type = "predictive")^2)),
    confidence = interval("confidence"), prediction = interval("prediction")
  ))
}

writeLines(unlist(Map(answers, models$data, models$formula, models$weights)),
           file.path(folder, "models.jsonl"))

chain <- c("mpg ~ wt", "mpg ~ poly(wt, 2)", "mpg ~ poly(wt, 2) + factor(cyl)")
tests <- do.call(anova, lapply(chain, function(formula) lm(as.formula(formula), mtcars)))
writeLines(json(list(formulas = chain, f_statistic = tests$F[-1], p_value = tests$`Pr(>F)`[-1])),
           file.path(folder, "comparison.json"))
