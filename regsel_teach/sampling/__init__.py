"""Draw models in proportion to their weights, when there are too many to list.

``moves`` move a batch of ``chains`` about, and ``samplers`` puts the moves together. ``peaks``
looks for the models that they must not miss, ``diagnostics`` judges the draws, and ``sample`` is
the call.
"""
