def explain_misses(survey, targets):
    return {}
