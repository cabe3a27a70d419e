"""What a methods paragraph calls each interval, and the works that it cites. {name} cites one of `WORKS`."""

WORKS = {
    "bonett": "Bonett DG, Price RM. Adjusted Wald confidence interval for a difference of binomial proportions "
    "based on paired data. J Educ Behav Stat 2012;37:479–488.",
    "brown": "Brown LD, Cai TT, DasGupta A. Interval estimation for a binomial proportion. Stat Sci 2001;16:101–133.",
    "calster": "Van Calster B, McLernon DJ, van Smeden M, Wynants L, Steyerberg EW. Calibration: the Achilles heel of "
    "predictive analytics. BMC Med 2019;17:230.",
    "clopper": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the "
    "binomial. Biometrika 1934;26:404–413.",
    "delong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–845.",
    "donner": "Donner A, Zou GY. Closed-form confidence intervals for functions of the normal mean and standard "
    "deviation. Stat Methods Med Res 2012;21:347–359.",
    "efron": "Efron B, Tibshirani RJ. An Introduction to the Bootstrap. New York: Chapman & Hall; 1993.",
    "fay": "Fay MP, Feuer EJ. Confidence intervals for directly standardized rates: a method based on the gamma "
    "distribution. Stat Med 1997;16:791–801.",
    "holm": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat 1979;6:65–70.",
    "kish": "Kish L. Survey Sampling. New York: Wiley; 1965.",
    "miettinen": "Miettinen O, Nurminen M. Comparative analysis of two rates. Stat Med 1985;4:213–226.",
    "newcombe": "Newcombe RG. Interval estimation for the difference between independent proportions: comparison of "
    "eleven methods. Stat Med 1998;17:873–890.",
    "obuchowski": "Obuchowski NA. Nonparametric analysis of clustered ROC curve data. Biometrics 1997;53:567–578.",
    "vickers": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. "
    "Med Decis Making 2006;26:565–574.",
    "wilson": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc 1927;22:209–212.",
    "zou": "Zou GY, Donner A. Construction of confidence limits about effect measures: a general approach. "
    "Stat Med 2008;27:1693–1702.",
}

METHODS = {
    "modified-wilson": "the modified Wilson method {brown}",
    "wilson": "Wilson's score method {wilson}",
    "clopper-pearson": "the Clopper–Pearson method {clopper}",
    "jeffreys": "the Jeffreys method {brown}",
    "modified-wilson-jaccard": "transforming the modified Wilson limits {brown} of the Jaccard index",
    "mover": "MOVER {zou}",
    "mover-logit": "MOVER {zou} on the logit scale",
    "mover-ratio": "MOVER for a ratio {donner}",
    "mover-ratio-bayes": "carrying the likelihood ratio's MOVER limits {donner} through Bayes' rule",
    "log": "the normal approximation on the log scale",
    "log-bayes": "carrying the likelihood ratio's log-scale limits through Bayes' rule",
    "miettinen-nurminen": "the score method of Miettinen and Nurminen {miettinen}, widened for nearly empty cells",
    "delong": "DeLong's method {delong}",
    "delong-score": "DeLong's variance {delong} on the logit scale, "
    "widened toward a score interval where cases are few",
    "jackknife-wilson": "the jackknife on the logit scale, widened toward Wilson's {wilson} where cases are few",
    "influence": "limits built on the variance of the influence function",
    "influence-beta": "a beta distribution with its variance from the influence function",
    "influence-gamma": "a gamma distribution {fay} with its variance from the influence function",
    "jackknife": "limits built on the jackknife variance",
    "jackknife-beta": "a beta distribution with its variance from the jackknife",
    "jackknife-gamma": "a gamma distribution {fay} with its variance from the jackknife",
    "paired-classes": "the paired variance, enlarged as if each model had won one more case from the other",
    "paired-mover": "MOVER {zou} with the two models' correlation",
    "bootstrap": "the percentile bootstrap {efron}",
    "bootstrap-wilson": "the percentile bootstrap {efron}, "
    "widened toward the modified Wilson interval {brown} where cases are few",
    "newcombe": "Newcombe's method of squaring and adding {newcombe}",
    "paired-adjusted": "the delta method on the paired table with one case added to each discordant cell "
    "(a half for accuracy), which extends the interval of Bonett and Price {bonett}",
    "paired-delong": "DeLong's paired variance {delong}, enlarged where cases are few",
    "paired-jackknife": "the paired jackknife, with its variance enlarged where cases are few",
    "paired-influence": "the variance of the paired influence function, widened where cases are few",
    "paired-bootstrap": "the paired bootstrap {efron}, widened where cases are few",
}
