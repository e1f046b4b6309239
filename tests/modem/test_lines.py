import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel_bridge.modem.at import lines, result_codes
from lapel_bridge.modem.at.lines import Framer, Line
from lapel_bridge.modem.call_tracker import Call
from lapel_bridge.reports import CallState

PDU, REPORT = "00040B912120550521F3", "00060E0B912120550521"
TRAFFIC = (
    f"AT+CMGR=1\r\r\n+CMGR: 0,,24\r\n\r\n+CSQ: 9,0\r\n+CDS: 25\r\n{REPORT}\r\n{PDU}\r\r\n"
    "\0\xffOK\r\n\r\n> "
).encode("latin-1")


@given(st.lists(st.integers(0, len(TRAFFIC))).map(sorted))
def test_lines_are_the_same_however_the_bytes_are_cut(cuts):
    framer = Framer()
    chunks = [TRAFFIC[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [line for chunk in chunks for line in framer.feed(chunk)] == [
        Line("AT+CMGR=1"),
        Line("+CSQ: 9,0"),
        Line("+CDS: 25", REPORT),
        Line("+CMGR: 0,,24", PDU),
        Line("OK"),
        Line(">"),
    ]


@given(st.binary(max_size=3000))
def test_a_result_is_found_after_any_noise(noise):
    assert Framer().feed(noise + b"\r\nOK\r\n")[-1] == Line("OK")


def test_endless_noise_takes_no_memory():
    framer = Framer()
    tracemalloc.start()
    for chunk in [b"x" * 4096] * 500 + [b"\r\n+CMT: ,24\r\n" * 20] * 200:
        assert framer.feed(chunk) == []
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


@given(
    st.sampled_from(["+CLCC", "+CLIP", "+CSQ", "+CMS ERROR", "+CME ERROR"]),
    st.text('0123456789,"+- ²x', max_size=40),
)
def test_any_fields_can_be_read(name, fields):
    line = Line(f"{name}: {fields}")
    call = lines.voice_call(line)
    assert set(lines.caller(line) + (call.number if call else "")) <= set("+0123456789")
    assert -116 <= (lines.signal_dbm(line) or -100) <= -25
    assert (lines.registration(line) or 0) < 100
    assert not result_codes.after_submitting(line).ok


@pytest.mark.parametrize(
    ("read", "text", "meaning"),
    [
        (lines.voice_call, '+CLCC: 1,1,0,1,0,"",128', None),
        (lines.voice_call, "+CLCC: 2,0,3,0,0", Call("2", CallState.RINGING, "", False)),
        (lines.caller, '+CLIP: "12025550101",145,"",0,"a,b",0', "+12025550101"),
        (lines.caller, '+CLIP: "0",128,,,,1', ""),
        (lines.registration, "+CREG: 0,5", 5),
        (lines.registration, '+CREG: 2,1,"1A2B","0001"', 1),
        (lines.registration, '+CREG: 1,"0002","0001"', None),
        (lines.registration, "+CREG: 0", None),
        (lines.signal_dbm, "+CSQ: 31,0", -51),
        (lines.signal_dbm, "+CSQ: 99,99", None),
        (result_codes.reason, "+CME ERROR: SIM not inserted", "no_sim"),
        (result_codes.reason, "+CME ERROR: 30", "no_signal"),
        (result_codes.reason, "+CMS ERROR: 30", "bad_number"),
    ],
)
def test_what_a_line_means(read, text, meaning):
    assert read(Line(text)) == meaning
