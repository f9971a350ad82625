"""A table of models, left bare at the end of a cell."""

SET_UP = """import regsel_teach as rt
names = {"days": "Cost ($)", "wind": "Price ($)", "glycerine": "<b>50%"}
steam = rt.load_dataset("steam").rename(columns=names)
rt.all_subsets("steam ~ .", steam).table("r2", top=1)"""
OTHER = 'steam.head(1).assign(wind_squared="$x^2$")'


def test_terms_appear_whole_and_as_typed_and_other_tables_are_left_alone(lab):
    outputs = lab.run(SET_UP, OTHER).page.locator(".jp-OutputArea-output")
    outputs.last.locator("mjx-container").wait_for(state="attached")
    assert "<b>50%, Price ($), Cost ($), " in outputs.first.inner_text()
    assert "wind_squared, startups)" in outputs.first.inner_text()
