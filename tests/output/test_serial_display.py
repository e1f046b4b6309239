from lapel.config.device import OutputSettings
from lapel.devices.profiles import hud_from_table
from lapel.output.presenter import Presenter
from lapel_bridge.backends import open_display
from lapel_bridge.reports import Tapped
from lapel_bridge.sim.wearable import SimulatedWearable
from tests.output.helpers import LONG, question
from tests.support import until

SCREEN = {"budget": 33, "lines": 2, "columns": 16, "glyphs": "ascii"}


async def test_a_list_is_fitted_to_a_serial_wearable_and_paged_by_its_taps(home):
    events = []
    async with SimulatedWearable(profile=SCREEN) as wearable:
        display = open_display(f"bridge:{wearable.port}")
        await display.open(events.append)
        hud = hud_from_table(await until(lambda: display.profile))
        settings = OutputSettings(page_seconds=LONG)
        presenter = Presenter("badge", home, hud, screen=display, settings=settings)

        presentation = presenter.present(question("Zoë Fernández work", "Zoey home"))
        await until(lambda: wearable.screen == "1 Zoe Fernandez\nwork")
        assert not presentation.complete
        wearable.tap()
        await until(lambda: Tapped() in events)
        presenter.tap()
        assert await presentation.reached()
        assert wearable.screen == "2 Zoey home\nCall which?"

        await presenter.close()
        assert wearable.screen == ""
        await display.close()
