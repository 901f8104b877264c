// Names come from users, so everything is written with textContent and never as markup.
const byId = (id) => document.getElementById(id);
const say = (id, text) => { byId(id).textContent = text; };
const FINGERS = ["thumb", "index", "middle", "ring", "little"];
const GROUPS = {
  spread: ["thumb", "index-middle", "middle-ring", "ring-little"],
  knuckle: FINGERS,
  straightness: FINGERS,
};

async function call(path, options = {}) {
  const headers = { "X-Ispace-Token": decodeURIComponent(location.hash.slice(1)) };
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(2000), ...options });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function addShape(parent, tag, attributes = {}) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

const triangles = Object.entries(GROUPS).flatMap(([group, parts]) => {
  add(byId("features"), "b", group);
  const scale = add(byId("features"), "span", "", "scale");
  for (const term of ["small", "medium", "large"]) add(scale, "span", term);
  return parts.map((part) => {
    add(byId("features"), "span", part);
    const bar = addShape(byId("features"), "svg", { viewBox: "0.12 0 0.76 1", preserveAspectRatio: "none" });
    return addShape(bar, "polygon");
  });
});

function showBanner(state, reason) {
  byId("banner").dataset.state = state;
  say("state", state.toUpperCase());
  say("reason", reason);
}

function showHand({ hand, progress }) {
  say("posture", hand ? `${hand.posture} ${hand.degree.toFixed(2)}` : "no hand");
  say("explanation", hand?.degree < 0.85 ? hand.explanation : "");
  say("progress", progress.map(([name, done, all]) => `${name} ${"●".repeat(done)}${"○".repeat(all - done)}`).join("   "));
  triangles.forEach((triangle, index) => {
    const [lower, peak, upper] = hand?.features[index] ?? [0, 0, 0];
    triangle.setAttribute("points", `${lower},1 ${peak},0 ${upper},1`);
  });
}

function showRobot({ linear, angular, gesture, path, goal }) {
  say("linear", linear.toFixed(2));
  say("angular", angular.toFixed(2));
  say("gesture", gesture && `last gesture: ${gesture}`);
  byId("map").style.display = path.length ? "" : "none";
  if (!path.length) return;
  const places = goal ? [...path, goal] : path;
  const [xs, ys] = [places.map((place) => place[0]), places.map((place) => -place[1])];
  const [left, top] = [Math.min(...xs) - 0.5, Math.min(...ys) - 0.5];
  byId("map").setAttribute("viewBox", [left, top, Math.max(...xs) + 0.5 - left, Math.max(...ys) + 0.5 - top].join(" "));
  byId("path").setAttribute("points", path.map(([x, y]) => `${x},${y}`).join(" "));
  const [x, y, heading] = path.at(-1);
  byId("base").setAttribute("transform", `translate(${x},${y}) rotate(${(heading * 180) / Math.PI})`);
  byId("goal").setAttribute("transform", goal ? `translate(${goal})` : "scale(0)");
}

async function showState() {
  const state = await (await call("state")).json();
  showBanner(state.state, state.reason);
  showHand(state);
  showRobot(state);
  if (state.lesson) say("lesson", state.lesson);
}

async function showView() {
  const picture = await (await call("view")).blob();
  byId("view").hidden = !picture.size;
  byId("no-view").hidden = Boolean(picture.size);
  const old = byId("view").src;
  if (picture.size) byId("view").src = URL.createObjectURL(picture);
  URL.revokeObjectURL(old);
}

async function showCard() {
  const gestures = await (await call("card")).json();
  byId("card").replaceChildren();
  for (const { name, shown, effect, pictures } of gestures) {
    const item = add(byId("card"), "li");
    for (const src of pictures) Object.assign(add(item, "img"), { src, alt: "" });
    add(item, "h3", name);
    add(item, "p", shown);
    add(item, "p", effect, "note");
  }
}

// The next request waits for the last answer, so a slow viewer only sees fewer updates.
async function repeat(update, milliseconds, onError = () => {}) {
  for (;;) {
    if (!document.hidden) await update().catch(onError);
    await new Promise((resume) => setTimeout(resume, milliseconds));
  }
}

const offline = (error) => showBanner("offline", `STOP cannot reach the robot. ${error.message}`);
const stop = () => call("stop", { method: "POST" }).catch(offline);
byId("stop").addEventListener("pointerdown", stop);
byId("stop").addEventListener("click", stop);
document.addEventListener("keydown", (event) => event.key === "Escape" && stop());
byId("teach").addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target));
  call("teach", { method: "POST", body }).catch((error) => say("lesson", error.message));
});
repeat(showState, 100, offline);
repeat(showView, 100);
repeat(showCard, 5000);
