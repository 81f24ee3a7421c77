"""The search's constants, as `tools/tune.py` left them. `kernel.tuning` says what each means."""

TUNED = {
    "threat_extension": 10,
    "parry_extension": 3,
    "late_reduction": 38,
    "rank_reduction": 18,
    "rank_depth_reduction": 48,
    "gap_reduction": 42,
    "futility_reduction": 105,
    "surplus_reduction": 65,
    "widest_margin": 490,
    "pv_share": 67,
    "threat_share": 96,
    "parry_share": 145,
    "killer_margin": 45,
}
