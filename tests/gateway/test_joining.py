from contextlib import asynccontextmanager

from lapel import Attachment, Lapel, Reply, load_config
from tests.gateway.helpers import PICTURE, gateway, self_signed
from tests.support import until


@asynccontextmanager
async def second_board(site, home, device, **join):
    join = {"url": site.url, "token": site.tokens.pair("kitchen"), **join}
    board = Lapel(load_config({"devices": {"local": device}, "join": join}), home=home)
    links = []
    board.subscribe(lambda event: event.get("link") == "join" and links.append(event))
    async with board:
        await until(lambda: links)
        yield board, links


async def test_a_second_board_presents_a_reply_over_tls_however_long_it_takes(tmp_path):
    files = self_signed(tmp_path)
    panel = {"display": "sim", "name": "Kitchen panel", "output": {"page_seconds": 0.4}}
    async with (
        gateway(ack_seconds=0.6, **files) as site,
        second_board(site, tmp_path / "b", panel, certificate=files["certificate"]) as (board, _),
    ):
        lines = tuple(f"Step {step}: {'stir well, ' * 5}then rest." for step in range(4))
        site.has_a_chart(reply=Reply("The recipe.", screen=lines))
        turn = await site.lapel.hear("show it on the kitchen panel")
        assert turn.reply.text == "It's on your Kitchen panel."
        assert (
            board.services.sessions["local"]
            .device.wearable.simulator.pages[-1]
            .startswith("Step 3")
        )


async def test_it_acknowledges_only_what_it_presented(site, tmp_path):
    async with second_board(site, tmp_path / "b", {"display": "sim"}) as (board, _):
        assert "images" not in site.lapel.describe("kitchen")["capabilities"]
        receive = site.services.sessions["kitchen"].receive
        assert not await receive(Reply("A file.", attachments=(Attachment("a", b"a"),)), "walkie")
        assert await receive(Reply("Hello."), "walkie")
        board.services.sessions["local"].device.wearable.simulator.unplug()
        assert not await receive(Reply("Hello again."), "walkie")


async def test_a_picture_arrives_as_a_pushed_file(site, tmp_path):
    frame = {"profile": "tv", "output": {"push_folder": str(tmp_path / "pictures")}}
    async with second_board(site, tmp_path / "b", frame):
        site.has_a_chart()
        assert (await site.lapel.hear("show it")).reply.text == "On your kitchen?"
        assert (await site.lapel.hear("yes")).shown_on == ("kitchen",)
    assert [path.read_bytes() for path in (tmp_path / "pictures").iterdir()] == [PICTURE.content]


async def test_it_says_why_it_cannot_join(tmp_path):
    files = self_signed(tmp_path)
    async with gateway({}, **files) as site:
        for join, why in [
            ({}, "certificate is not trusted"),
            ({"certificate": files["certificate"], "token": "old"}, "refuses the token"),
        ]:
            async with second_board(site, tmp_path / "b", {}, **join) as (_, links):
                assert why in links[0]["problem"]


async def test_it_joins_again_when_the_gateway_comes_back(tmp_path):
    async with gateway({}) as site:
        joined = second_board(site, tmp_path / "b", {})
        await joined.__aenter__()
    try:
        async with gateway({}, listen=f"127.0.0.1:{site.port}") as site:
            [kitchen] = await until(site.lapel.devices)
            assert kitchen["id"] == "kitchen"
    finally:
        await joined.__aexit__(None, None, None)
