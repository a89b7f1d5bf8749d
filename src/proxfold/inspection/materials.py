"""Typical thermal diffusivities near room temperature, in mm²/s.

Each is conductivity / (density × specific heat) for the grade in its comment. Alloying and heat
treatment move them by 10 to 30%, so a video's own course in time takes precedence.
"""

DIFFUSIVITIES_MM2_S = {
    name: round(1e6 * conductivity / (density * specific_heat), 1)
    for name, (conductivity, density, specific_heat) in {
        "aluminium": (237, 2700, 900),  # Pure.
        "aluminium alloy": (160, 2700, 900),  # 6061-T6.
        "brass": (115, 8500, 380),  # CuZn30.
        "copper": (400, 8940, 385),  # Pure.
        "magnesium alloy": (85, 1770, 1020),  # AZ31.
        "mild steel": (54, 7850, 465),  # S235.
        "nickel alloy": (11.4, 8190, 435),  # Alloy 718.
        "stainless steel": (15, 7900, 480),  # AISI 304.
        "titanium": (21.9, 4510, 522),  # Pure.
        "titanium alloy": (6.7, 4430, 530),  # Ti-6Al-4V.
    }.items()
}
