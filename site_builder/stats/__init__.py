"""Statistics over arrays of integer codes and numbers. Nothing here reads a file or knows about studies.

Agreement:
    pair_agreement       Cohen's kappa, weighted kappa and Gwet's AC1 for two raters
    panel_agreement      Fleiss' kappa, AC1 and Krippendorff's alpha for any number of raters
    agreement_intervals  the Dirichlet and large-sample intervals of those coefficients
    correlation          Spearman's and the intraclass correlation, for ordered scales
    effective_votes      how many independent votes a panel with correlated errors is worth

Rates and comparisons:
    rates                the Wilson interval
    corrected_rates      Rogan-Gladen and prediction-powered (PPI++) pass rates
    rank_ranges          rank ranges
    significance         McNemar, Mann-Whitney, a change in a share; Holm, Benjamini-Yekutieli
    non_inferiority      the paired non-inferiority test
    alt_test             the alternative annotator test
    sample_size          how many more items would narrow an interval enough

Systems:
    system_means         each system's mean, plain or prediction-powered
    bradley_terry        strengths from comparisons in pairs, plain or prediction-powered
    system_fit           what both return: differences, rank ranges and Kendall's tau

Clustered items:
    clusters             the design effect, which adapts every interval and test; rates, means, differences

Building blocks are in `scale`, `crosstabs`, `vote_patterns`, `canonical`, `distributions` and `arrays`.

A new statistic goes in the module of its family, or in a new module named after the method. It returns an
`Estimate`, which is undefined with a reason when the data cannot support a value, and it seeds any random
draws. Its docstring names the method, the source and the arguments. Test it in `tests/stats` against
published values or an independent library, describe it in `docs/methods`, and call it from the study's
`evaluate`, never from a page.
"""
