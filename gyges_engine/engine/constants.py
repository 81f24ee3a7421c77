"""The search's constants, as `tools/tune.py` left them. `kernel.tuning` says what each means."""

TUNED = {
    "threat_extension": 30,
    "late_reduction": 26,
    "rank_reduction": 6,
    "rank_depth_reduction": 60,
    "gap_reduction": 10,
    "futility_reduction": 82,
    "surplus_reduction": 43,
    "widest_margin": 830,
    "pv_share": 87,
    "parry_share": 92,
    "killer_margin": 48,
}
