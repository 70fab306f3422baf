"""The models' public fields are just those that `views/contract.py` promises."""

import typing

from record.views import contract

VIEWS = {"LIT": contract.WorkView, "NOTE": contract.NoteView, "ROW": contract.RowView}


def departures(value, shape, path):
    """The paths at which a JSON value has a key too many or too few, or is of the wrong type."""
    if typing.is_typeddict(shape):
        hints = typing.get_type_hints(shape)
        unexpected = value.keys() - hints.keys()
        missing = shape.__required_keys__ - value.keys()
        for key in unexpected | missing:
            yield f"{path}.{key}"
        for key in value.keys() & hints.keys():
            yield from departures(value[key], hints[key], f"{path}.{key}")
    elif typing.get_origin(shape) is list:
        (element_shape,) = typing.get_args(shape)
        for element in value:
            yield from departures(element, element_shape, path)
    elif shape in (str, bool, int) and not isinstance(value, shape):
        yield path


def test_the_json_of_each_entry_has_just_the_keys_of_its_contract(example):
    prefixes_seen = set()
    for name in example.entries():
        prefix = name.partition("-")[0]
        prefixes_seen.add(prefix)
        assert list(departures(example.json("show", name), VIEWS[prefix], name)) == []
    assert prefixes_seen == VIEWS.keys()
