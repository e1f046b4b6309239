import pytest

from lapel.core.errors import LapelError
from lapel.core.tables import read_toml
from lapel.gateway.yodel import name_in


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Zoë", "€€€ §§§ ™™™", "charset=latin-1 é"])
def test_toml_is_read_as_editors_save_it(tmp_path, name, encoding):
    (path := tmp_path / "lapel.toml").write_text(f'name = "{name}"\n', encoding)
    assert read_toml(path) == {"name": name}


def test_toml_in_a_code_page_is_refused(tmp_path):
    (path := tmp_path / "lapel.toml").write_text('name = "Zoë"\n', "cp1252")
    with pytest.raises(LapelError, match="save it as UTF-8"):
        read_toml(path)


@pytest.mark.parametrize("sent", ["Zoë", "Zo%C3%AB", "Zo%EB", "Zo\udceb"])
def test_a_device_name_may_be_utf8_or_latin1(sent):
    assert name_in({"X-Yodel-Device-Name": sent}) == "Zoë"
