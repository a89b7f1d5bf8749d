"""The absorption of a plate whose light is roughly known.

Shot m gives yₘ = H(Iₘ ∘ a): its light times the absorption, blurred by the heat's spread. That is
linear in the one unknown a, and the light's fine structure carries a's through the blur.
"""
