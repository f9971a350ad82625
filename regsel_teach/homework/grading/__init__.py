"""From a class's downloaded notebooks to uploaded grades.

``grade`` starts at intake.py, ``mark`` at marking.py, and ``hand-back`` at handing_back.py. All
three change the `Book` of entries.py only through store.py.
"""
