"""A made-up table of systems."""

BY_SYSTEM = {"columns": {"system": "system"}}


def pass_rates(labelled=100, systems=("tuned", "base", "wordy")):
    """100 questions, of which the systems pass 80, 50 and 20. The judge `swayed` passes all of `wordy`'s."""
    rows = ["id,system,gold,fair,swayed\n"]
    for question in range(100):
        for system in systems:
            true = "pass" if question % 10 < {"tuned": 8, "base": 5, "wordy": 2}[system] else "fail"
            gold, swayed = true * (question < labelled), "pass" if system == "wordy" else true
            rows.append(f"{question},{system},{gold},{true},{swayed}\n")
    return "".join(rows)
