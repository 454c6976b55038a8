// The view, and the controls that play it.
"use strict";

const CLICK = 4; // pixels that the pointer may move in a click
const MARKER = 0.008; // the size of a contact's, over its distance

function makeScene(things) {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color("#e9edf2");
  const sky = new THREE.HemisphereLight("#ffffff", "#70747c", 1.7);
  sky.position.set(0, 0, 1);
  const sun = new THREE.DirectionalLight("#ffffff", 1.9);
  const lit = 2 * data.reach;
  sun.position.set(0.9, -0.5, 1.6).multiplyScalar(lit);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -lit, right: lit, top: lit, bottom: -lit, near: 0, far: 5 * lit });
  Object.assign(sun.shadow, { normalBias: lit / 400, bias: -0.0005 });
  sun.shadow.mapSize.set(2048, 2048);
  for (const thing of [sky, sun, ...things]) scene.add(thing);
  return scene;
}

class Player {
  #canvas = element("view");
  #renderer = new THREE.WebGLRenderer({ canvas: this.#canvas, antialias: true });
  #camera = new THREE.PerspectiveCamera(35);
  #bodies = new Bodies();
  #timeline = new Timeline((frame, body) => {
    this.#stopAt(frame);
    if (body !== undefined) this.#pick(body);
  });
  #scene = makeScene([...this.#bodies.meshes, this.#timeline.markers]);
  #controls;
  #picked = null;
  #frame = 0;
  #isPlaying = false;
  #lastTick = null; // ms
  #isDue = false;

  constructor() {
    this.#renderer.shadowMap.enabled = true;
    this.#camera.up.set(0, 0, 1);
    this.#camera.position.set(0.35, -0.85, 0.4).setLength(3.4 * data.reach);
    this.#controls = new THREE.OrbitControls(this.#camera, this.#canvas);
    this.#controls.addEventListener("change", () => this.#redraw());
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    element("scrub").max = lastFrame;
    element("scrub").oninput = (event) => this.#stopAt(+event.target.value);
    element("play").onclick = () => this.#play(!this.#isPlaying);
    element("back").onclick = () => this.#step(-1);
    element("forward").onclick = () => this.#step(1);
    element("follow").onchange = element("contacts").onchange = () => this.#redraw();
    document.onkeydown = (event) => this.#press(event);
    this.#canvas.onpointerdown = (down) => (this.#canvas.onpointerup = (up) => this.#click(down, up));
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #press(event) {
    const isOwn = event.key === " " && event.target.matches("button, summary, [type=checkbox]");
    const action = {
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      Home: () => this.#stopAt(0),
      End: () => this.#stopAt(lastFrame),
      " ": () => this.#play(!this.#isPlaying),
      f: () => element("follow").click(),
      Escape: () => this.#pick(null),
    }[event.key];
    if (!action || isOwn || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    action();
    event.preventDefault();
  }

  #click(down, up) {
    if (Math.hypot(up.offsetX - down.offsetX, up.offsetY - down.offsetY) > CLICK) return;
    const { clientWidth, clientHeight } = this.#canvas;
    const pointer = { x: (2 * up.offsetX) / clientWidth - 1, y: 1 - (2 * up.offsetY) / clientHeight };
    this.#pick(this.#bodies.bodyAt(pointer, this.#camera));
  }

  #pick(body) {
    if (this.#picked !== null) this.#bodies.highlight(this.#picked, false);
    if (body !== null) this.#bodies.highlight(body, true);
    this.#picked = body;
    this.#timeline.pick(body);
    element("note").textContent = data.names[body] ?? "";
    element("picked").hidden = body === null;
    this.#redraw();
  }

  #showPicked() {
    const state = this.#bodies.state(this.#picked, this.#frame);
    const digits = Math.min(Math.max(3 - Math.floor(Math.log10(data.reach)), 2), 8);
    const shown = (values, places) => values.map((value) => (+value.toFixed(places)).toFixed(places)).join("  ");
    const texts = state && {
      position: shown(state.position.toArray().map((x, i) => x + data.middle[i]), digits),
      rotation: shown([state.rotation.w, state.rotation.x, state.rotation.y, state.rotation.z], 3),
      velocity: shown([state.speed], 2),
      spin: shown([state.spin], 2),
    };
    for (const cell of document.querySelectorAll("#state td")) cell.textContent = texts?.[cell.id] ?? "–";
    if (state && element("follow").checked) {
      this.#camera.position.add(state.position).sub(this.#controls.target);
      this.#controls.target.copy(state.position);
    }
  }

  #step(frames) {
    this.#stopAt(Math.floor(this.#frame) + frames);
  }

  #stopAt(frame) {
    this.#frame = Math.min(Math.max(frame, 0), lastFrame);
    this.#play(false);
  }

  #play(isPlaying) {
    this.#isPlaying = isPlaying && lastFrame > 0;
    if (this.#isPlaying && this.#frame >= lastFrame) this.#frame = 0;
    this.#lastTick = null;
    element("play").textContent = this.#isPlaying ? "Pause" : "Play";
    this.#redraw();
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.#camera.aspect = clientWidth / clientHeight;
    this.#camera.zoom = Math.min(this.#camera.aspect, 1);
    this.#redraw();
  }

  #redraw() {
    if (!this.#isDue) requestAnimationFrame((now) => this.#draw(now));
    this.#isDue = true;
  }

  #draw(now) {
    this.#isDue = false;
    if (this.#isPlaying) {
      const seconds = Math.min((now - (this.#lastTick ?? now)) / 1000, 0.25); // a hidden tab gets no ticks
      this.#frame = Math.min(this.#frame + seconds * data.fps * element("speed").value, lastFrame);
      this.#lastTick = now;
      if (this.#frame < lastFrame) this.#redraw();
      else this.#play(false);
    }
    const [before, after, share] = locate(data.rows, this.#frame);
    const time = data.times[before] * (1 - share) + data.times[after] * share;
    element("scrub").value = Math.floor(this.#frame);
    element("clock").textContent = `${Math.floor(this.#frame)} / ${lastFrame} · ${time.toFixed(2)} s`;
    if (this.#picked !== null) this.#showPicked();

    const distance = this.#camera.position.distanceTo(this.#controls.target);
    const far = 200 * Math.max(this.#camera.position.length(), data.reach);
    Object.assign(this.#camera, { near: Math.max(distance / 200, far / 1e6), far }).updateProjectionMatrix();
    this.#timeline.show(this.#frame, MARKER * distance);
    this.#bodies.show(this.#frame);
    this.#renderer.render(this.#scene, this.#camera);
  }
}

try {
  new Player();
} catch (error) {
  element("note").textContent = `This page needs a browser with WebGL 2. ${error.message}`;
  throw error;
}
