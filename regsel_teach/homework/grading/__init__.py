"""From a class's downloaded notebooks to uploaded grades.

``grade`` runs sources → judging → intake, ``mark`` runs server → marking, and ``hand-back`` runs
upload and feedback. All three change the `Book` of entries.py only through store.py.
"""
