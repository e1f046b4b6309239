// The page as a wearable: its HUD, and an account of each turn.

import { $, element, release, unpack } from "./dom.js";
import { Hud } from "./hud.js";

const MAX_TURNS_SHOWN = 50;
const USUAL_PROFILE = "even-g2";
const WHY = {
  exact_full: "the whole name",
  exact_tokens: "part of the name",
  nickname: "a nickname",
  phonetic: "sounds the same",
  fuzzy: "only similar, so never acted on unasked",
};

export class Wearable {
  declared = { capabilities: ["hud", "audio_in"] };
  #bench;
  #hud = new Hud();
  #profiles = [];

  constructor(bench) {
    this.#bench = bench;
    $("profile").onchange = () => this.#wear($("profile").value);
    $("suggestions").onclick = ({ target }) => target.matches("button") && bench.say(target.textContent);
    $("spoken").textContent = "Hold to talk, or type a request.";
  }

  async welcome(device) {
    const { profiles } = await this.#bench.gateway.get("v1/profiles");
    this.#profiles = profiles.filter((each) => !each.images);
    $("profile").replaceChildren(...this.#profiles.map((each) => new Option(each.name, each.id)));
    const wanted = [sessionStorage.profile, device.profile, USUAL_PROFILE];
    await this.#wear(wanted.find((id) => this.#profiles.some((each) => each.id === id)));
  }

  async showTurn(turn, roundTrip) {
    const timing = roundTrip ? `${turn.ms} ms · ${Math.round(roundTrip)} ms round trip` : `${turn.ms} ms`;
    const { pictures, links } = await unpack(turn.attachments.filter((each) => each.base64));
    $("turns").querySelector(".choices")?.remove();
    this.#add(
      card(
        turn.heard ? `“${turn.heard}”` : "Nothing heard",
        timing,
        element("p", { className: "reply" }, turn.reply ?? "No reply."),
        ...pictures,
        ...links,
        this.#choices(turn),
        this.#account(turn),
      ),
    );
    if (turn.reply === null) return;
    $("spoken").textContent = turn.reply;
    if (roundTrip) this.#hud.show(turn.hud);
  }

  async showReply({ text, attachments, from }) {
    const { pictures, links } = await unpack(attachments);
    const title = from ? `From ${from.name}` : "From the board";
    this.#add(card(title, "", element("p", { className: "reply" }, text), ...pictures, ...links));
    $("spoken").textContent = text;
    await this.#refit();
  }

  showNews(event) {
    const who = event.name || event.number;
    const text = {
      call: `Call ${event.incoming ? "from" : "to"} ${who || "a withheld number"}: ${event.state}`,
      sms: `Message from ${who}: ${event.text}`,
      expired: event.text,
      notice: event.text,
    }[event.event];
    if (event.event === "expired") $("turns").querySelector(".choices")?.remove();
    if (event.event === "turn") this.showTurn(event);
    if (text) this.#add(element("li", { className: "news" }, text));
  }

  showProblem(text) {
    this.#add(element("li", { className: "news problem" }, text));
  }

  async #wear(id) {
    $("profile").value = sessionStorage.profile = this.declared.profile = id;
    this.#hud.wear(this.#profiles.find((each) => each.id === id));
    await this.#refit();
  }

  async #refit() {
    const { profile } = this.declared;
    const { hud } = await this.#bench.gateway.get(`v1/hud?${new URLSearchParams({ profile })}`);
    if (profile === this.declared.profile) this.#hud.show(hud);
  }

  #choices({ awaiting, options }) {
    const label = (option) => [option.name, option.label].filter(Boolean).join(" ");
    const answers = {
      choice: options.map((option, at) => [`${at + 1}  ${label(option)}`, `${at + 1}`]),
      device: options.map((option) => [option.name, option.name]),
      confirmation: [["yes", "yes"], ["no", "no"]],
    }[awaiting];
    const button = ([text, answer]) => element("button", { onclick: () => this.#bench.say(answer) }, text);
    return answers && element("div", { className: "choices" }, ...answers.map(button));
  }

  #account(turn) {
    const name = (id) => this.#bench.nameOf(id);
    const here = name(turn.device);
    const facts = {
      Heard: turn.readings.map((each) => `${each.text} (${each.sure ? "sure" : "unsure"}, ${each.score})`),
      Understood: turn.clauses.map((each) => `${[each.intent, each.recipient].join(" ").trim()}: ${each.status}`),
      Candidates: turn.candidates.map((each) => `${each.name}: ${WHY[each.match]} (${each.score.toFixed(2)})`),
      Action: turn.actions.map((each) => `${each.kind} to ${each.number} from ${name(each.device)}: ${each.outcome}`),
      Route: turn.shown_on.length ? turn.shown_on.map((id) => `${here} → ${name(id)}, acknowledged`) : [`stayed on ${here}`],
    };
    const rows = Object.entries(facts)
      .filter(([, lines]) => lines.length)
      .flatMap(([term, lines]) => [element("dt", {}, term), ...lines.map((line) => element("dd", {}, line))]);
    return element("dl", {}, ...rows);
  }

  #add(item) {
    $("no-turns").hidden = true;
    $("turns").prepend(item);
    $("turns").scrollTop = 0;
    for (const old of [...$("turns").children].slice(MAX_TURNS_SHOWN)) {
      release(old);
      old.remove();
    }
  }
}

function card(title, aside, ...parts) {
  const heading = [element("h3", {}, title), element("span", { className: "quiet" }, aside)];
  return element("li", { className: "turn" }, element("div", { className: "row" }, ...heading), ...parts);
}
