// The pointer and the layout. Every number, sentence and figure of a fit comes from playground.py.

/** @typedef {Record<string, string>} Strings */
/** @typedef {{action: unknown[], gesture?: unknown, done?: (reply: any) => void}} Job */

const LARGEST_FILE = 5e6; // bytes
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const plot = byId("plot");

/** A Python in a worker. It answers one message at a time. */
class Python {
  /** @param {string} entry Python that gives the function which answers. */
  constructor(entry, onProgress = (/** @type {number} */ _share) => {}) {
    const { worker, ...packed } = JSON.parse(byId("files").textContent ?? "");
    this.worker = new Worker(`data:text/javascript;base64,${worker}`, { type: "module" });
    this.onProgress = onProgress;
    this.ready = this.ask({ packed, entry });
  }

  /** @param {unknown} message @returns {Promise<any>} */
  ask(message) {
    return new Promise((resolve, reject) => {
      this.worker.onerror = (event) => reject(event.message ?? "the browser refused to run it");
      this.worker.onmessage = ({ data }) => {
        if (data.progress) this.onProgress(data.progress);
        else if (data.reply) resolve(JSON.parse(data.reply));
        else reject(data.failure);
      };
      this.worker.postMessage(message);
    });
  }
}

// Asking Python, and showing its answers

/** @type {Python} */ let python;
/** @type {Job[]} */ const waiting = [];
/** @type {Strings} */ const work = {};
/** @type {Strings} */ const shown = {};
/** @type {Strings} */ let typed = {}; // Not yet sent.
let size = [plot.clientWidth, plot.clientHeight]; // Kept, as measuring would hold up each frame.
let isAsking = false;
let restTimer = 0;
let typingTimer = 0;

/** @param {Job} request */
async function send(request) {
  sendTyped();
  // Of a drag that outruns Python, only the newest place matters.
  const [name, last] = [request.action[0], waiting.at(-1)];
  const repeats = name === last?.action[0] && request.gesture === last?.gesture;
  if (repeats && (name === "drag" || name === "redraw")) waiting.pop();
  waiting.push(request);
  if (isAsking) return;
  isAsking = true;
  clearTimeout(restTimer);
  document.body.ariaBusy = "true";
  let isTabStale = false;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    isTabStale = next.action[0] !== "tab";
    try {
      const message = { action: next.action, gesture: next.gesture ?? null, size };
      const reply = await python.ask(JSON.stringify(message));
      show(reply);
      if (!reply.refusal) next.done?.(reply);
    } catch (error) {
      tell(`That did not work. ${error}`);
    }
  }
  isAsking = false;
  // What is slow waits until the hand is still.
  if (isTabStale) restTimer = setTimeout(askForTab, 120);
  else if (!Object.keys(typed).length) {
    keep("work", JSON.stringify(work));
    document.body.ariaBusy = "false";
  }
}

const act = (/** @type {unknown[]} */ ...action) => send({ action });

function askForTab() {
  act("tab", new FormData(/** @type {HTMLFormElement} */ (byId("tabs"))).get("tab"));
}

/** @param {{view?: Strings, changed?: Strings, canUndo?: boolean, refusal?: string}} reply */
function show({ view = {}, changed, canUndo, refusal }) {
  const hadFocus = document.activeElement;
  for (const [id, html] of Object.entries(view)) {
    if (shown[id] !== html) byId(id).innerHTML = shown[id] = html;
  }
  if (!hadFocus?.isConnected) plot.focus({ preventScroll: true });
  if (refusal) tell(refusal);
  if (!changed) return;
  Object.assign(work, changed);
  field("undo").disabled = !canUndo;
  if (!waiting.length) fillControls();
}

function fillControls() {
  const controls = document.querySelectorAll("main [name]:not([name=tab])");
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (controls)) {
    const value = typed[control.name] ?? work[control.name] ?? "";
    const isOverruled = control.name === "shape" && Boolean(work.formula?.trim());
    if (/radio|checkbox/.test(control.type))
      control.checked = control.value === value && !isOverruled;
    else if (control.value !== value) control.value = value;
    if (value && control.name !== "sheet") control.closest("details")?.setAttribute("open", "");
  }
}

/** @param {string} words */
function tell(words) {
  byId("notice").textContent = words;
  byId("notice").showPopover();
}

// The controls

function sendTyped() {
  const changes = typed;
  typed = {};
  const names = Object.keys(changes).join();
  if (names) send({ action: ["edit", changes], gesture: names });
}

document.addEventListener("input", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  const value = control.type === "checkbox" && !control.checked ? "" : control.value;
  if (control.name === "tab") {
    show({ view: { report: "" } });
    askForTab();
  } else if (control.id === "example") {
    if (control.value !== "Examples…") act("example", value);
  } else if (control.name && control.type.startsWith("text")) {
    typed[control.name] = value;
    document.body.ariaBusy = "true";
    clearTimeout(typingTimer);
    typingTimer = setTimeout(sendTyped, 400);
  } else if (control.name) act("edit", { [control.name]: value });
});

document.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("[data-act]");
  if (button) act(...JSON.parse(button.getAttribute("data-act") ?? ""));
});

byId("example").onblur = () => {
  field("example").value = "Examples…";
};
byId("headline").onclick = () => {
  byId("checks-tab").click();
  byId("tabs").scrollIntoView({ block: "nearest" });
};

/** @param {File | undefined} file */
function openFile(file) {
  if (!file) return;
  if (file.size > LARGEST_FILE) {
    return tell(`${file.name} is over 5 MB, which is the limit here. Save fewer rows or columns.`);
  }
  const reader = new FileReader();
  reader.onload = () => act("open", file.name, String(reader.result).split("base64,")[1] ?? "");
  reader.onerror = () => tell(`${file.name} could not be read. Choose another file.`);
  reader.readAsDataURL(file);
  byId("data-tab").click();
}

byId("open").onclick = () => byId("file").click();
byId("file").onchange = () => {
  openFile(field("file").files?.[0]);
  field("file").value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (event.dataTransfer?.files.length) event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
};

// The plot

/** @type {{grip: string, offset: number[], from: number[], hasMoved: boolean, id: number}?} */
let held = null;
let wasHeld = false;

/** @param {{clientX: number, clientY: number}} event */
function pixelOf({ clientX, clientY }) {
  const box = plot.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top];
}

/** The nearest point or handle that is within reach. A finger reaches further than a mouse.
 * @param {PointerEvent} event */
function gripAt(event) {
  const [x, y] = pixelOf(event);
  let reach = event.pointerType === "mouse" ? 16 : 28;
  let nearest = null;
  for (const circle of plot.querySelectorAll("[data-grip]")) {
    const offset = [Number(circle.getAttribute("cx")) - x, Number(circle.getAttribute("cy")) - y];
    if (Math.hypot(...offset) > reach) continue;
    reach = Math.hypot(...offset);
    nearest = { grip: circle.getAttribute("data-grip") ?? "", offset, from: [x, y] };
  }
  return nearest;
}

plot.onpointerdown = (event) => {
  if (event.button || !event.isPrimary) return;
  const found = gripAt(event);
  held = found && { ...found, hasMoved: false, id: event.timeStamp };
  wasHeld = Boolean(held);
  if (!held) return;
  plot.setPointerCapture(event.pointerId);
  // Words that wrap anew must not shift the plot under the hand.
  for (const { style, offsetHeight } of [byId("readout"), plot])
    style.flex = `0 0 ${offsetHeight}px`;
  act("choose", held.grip);
};
plot.onpointermove = (event) => {
  plot.style.cursor = held ? "grabbing" : gripAt(event) ? "grab" : "";
  if (!held || !event.isPrimary) return;
  const [x, y] = pixelOf(event);
  held.hasMoved ||= Math.hypot(x - held.from[0], y - held.from[1]) > 3; // A tap trembles.
  const place = [x + held.offset[0], y + held.offset[1]];
  if (held.hasMoved) send({ action: ["drag", held.grip, place], gesture: held.id });
};
plot.onlostpointercapture = () => {
  held = null;
  for (const { style } of [byId("readout"), plot]) style.flex = "";
};
plot.onclick = (event) => {
  if (!wasHeld) act("add", pixelOf(event));
};
// A finger that holds nothing still scrolls the page.
plot.addEventListener("touchstart", (event) => held && event.preventDefault(), { passive: false });
plot.onkeydown = (event) => {
  const isOurs = /^(Arrow.*| |\+|Enter|Delete|Backspace)$/.test(event.key);
  if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat && waiting.length) return;
  const gesture = event.key.startsWith("Arrow") ? `arrows ${work.chosen}` : null;
  send({ action: ["key", event.key, event.shiftKey], gesture });
};

// Keeping the work, and passing it on

let hasKept = true;

/** @param {string} name @param {string} text */
function keep(name, text) {
  try {
    // The first is this tab's own, so that work in another tab does not replace it on a reload.
    const stores = [sessionStorage, localStorage];
    for (const store of stores) store.removeItem(`pureregress.${name}`); // Old work must not stay.
    for (const store of stores) store.setItem(`pureregress.${name}`, text);
    hasKept = true;
  } catch {
    if (hasKept) tell("The browser has no room for this work, so a reload will not keep it.");
    hasKept = false;
  }
}

/** @param {string} name */
function kept(name) {
  try {
    const key = `pureregress.${name}`;
    return sessionStorage.getItem(key) ?? localStorage.getItem(key);
  } catch {
    return null; // Storage is switched off.
  }
}

function followLink(hadWork = true) {
  if (!location.hash) return;
  if (hadWork) tell("The link has replaced your earlier work. Undo brings that back.");
  act("follow", location.hash.slice(1));
  history.replaceState(null, "", location.href.split("#")[0]); // Or a reload would start again.
}

/** @param {{link: string}} reply */
function offerLink({ link }) {
  field("address").value = `${location.href.split("#")[0]}#${link}`;
  byId("on-disk").hidden = location.protocol !== "file:";
  /** @type {HTMLDialogElement} */ (byId("sharing")).showModal();
  field("address").select();
}

/** @param {{page: string}} reply */
function saveReport({ page }) {
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: "report.html" }).click();
}

/** @param {{page: string}} reply */
function printReport({ page }) {
  byId("paper").replaceChildren(new DOMParser().parseFromString(page, "text/html").body);
  print();
}

byId("share").onclick = () => send({ action: ["link"], done: offerLink });
byId("copy").onclick = () => navigator.clipboard?.writeText(field("address").value);
byId("save").onclick = () => send({ action: ["report"], done: saveReport });
byId("print").onclick = () => send({ action: ["report"], done: printReport });
window.onafterprint = () => byId("paper").replaceChildren();

// A learner's own code, in a second Python that Stop throws away

/** @type {Python?} */ let judge = null;

/** @param {string} words @param {string} state */
function showVerdict(words, state) {
  Object.assign(byId("verdict"), { textContent: words, className: state });
  field("stop").disabled = state !== "running";
}

byId("run").onclick = async () => {
  if (byId("verdict").className === "running") return;
  showVerdict(judge ? "Running…" : "Starting a Python for your code…", "running");
  try {
    judge ??= new Python("from judge import judge; judge");
    await judge.ready;
    showVerdict("Running…", "running");
    const { verdict, isRight } = await judge.ask(field("code").value);
    showVerdict(verdict, isRight ? "right" : "wrong");
  } catch (error) {
    stopJudge(`Python gave up on this code. ${error}`);
  }
};

/** @param {string} words */
function stopJudge(words) {
  judge?.worker.terminate();
  judge = null;
  byId("run").focus();
  showVerdict(words, "wrong");
}

byId("stop").onclick = () => stopJudge("Stopped. Look for a loop that never ends.");
byId("code").oninput = () => keep("code", field("code").value);
byId("code").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  // Tab has to leave the box, so a new line is indented for the writer.
  const { value, selectionStart } = field("code");
  const line =
    value
      .slice(0, selectionStart ?? 0)
      .split("\n")
      .pop() ?? "";
  const indent = line.search(/\S|$/) + (line.trimEnd().endsWith(":") ? 4 : 0);
  document.execCommand("insertText", false, `\n${" ".repeat(indent)}`);
};

// Starting

async function begin() {
  field("code").value = kept("code") ?? field("code").value;
  python = new Python("from playground import Playground; Playground().answer", (share) =>
    byId("progress").setAttribute("value", String(share)),
  );
  await python.ready;
  const saved = kept("work");
  await act("start", JSON.parse(saved ?? "{}"));
  followLink(Boolean(saved));
  window.onhashchange = () => followLink();
  window.onpagehide = () => {
    if (document.body.ariaBusy === "true") keep("work", JSON.stringify({ ...work, ...typed }));
  };
  new ResizeObserver(() => {
    if (!plot.clientWidth) return; // It is hidden while the report is printed.
    size = [plot.clientWidth, plot.clientHeight];
    act("redraw");
  }).observe(plot);
  byId("starting").remove();
  for (const part of document.querySelectorAll("[inert]")) part.removeAttribute("inert");
}

begin().catch((error) => {
  byId("starting").textContent = `Python could not start: ${error}. Try a newer browser.`;
});
