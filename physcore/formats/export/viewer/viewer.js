// Plays what page.py puts in the page. A pose is seven floats: the position, then the rotation as (w, x, y, z).
"use strict";

const POSE = 7;
const CLICK = 4; // pixels that the pointer may move in a click
const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const lastFrame = data.rows.at(-1);

function unpack(text, Type = Float32Array) {
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Type(bytes.buffer);
}

// The two neighbours of a value in a rising list, and how far it is from the first to the second.
function locate(list, value) {
  const before = Math.max(list.findLastIndex((item) => item <= value), 0);
  const after = Math.min(before + 1, list.length - 1);
  return [before, after, Math.max(value - list[before], 0) / (list[after] - list[before] || Infinity)];
}

class Pose {
  position = new THREE.Vector3();
  rotation = new THREE.Quaternion();

  read(poses, index) {
    const at = POSE * index;
    this.position.fromArray(poses, at);
    this.rotation.set(poses[at + 4], poses[at + 5], poses[at + 6], poses[at + 3]);
    return this;
  }
}

class Bodies {
  meshes = [];
  #slots = []; // for each body, its mesh and its place there
  #poses = unpack(data.poses);
  #matrix = new THREE.Matrix4();
  #scale = new THREE.Vector3();

  constructor() {
    const start = unpack(data.start);
    const palette = data.palette.map((color) => new THREE.Color(color));
    const [smooth, flat] = [false, true].map(
      (flatShading) => new THREE.MeshLambertMaterial({ flatShading, side: THREE.DoubleSide }),
    );
    for (const model of data.models) {
      const geometry = new THREE.BufferGeometry();
      geometry.setAttribute("position", new THREE.BufferAttribute(unpack(model.vertices), 3));
      geometry.setIndex(new THREE.BufferAttribute(unpack(model.triangles, Uint32Array), 1));
      if (model.normals) geometry.setAttribute("normal", new THREE.BufferAttribute(unpack(model.normals), 3));
      else geometry.computeVertexNormals(); // only for the shadows' bias
      const mesh = new THREE.InstancedMesh(geometry, model.normals ? smooth : flat, model.bodies.length);
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
      mesh.userData = { bodies: model.bodies, keys: model.keys && { ...model.keys, vertices: unpack(model.keys.vertices) } };
      model.bodies.forEach((body, place) => {
        this.#slots[body] = [mesh, place];
        mesh.setColorAt(place, palette[data.colors[body]]);
        this.#place(body, new Pose().read(start, body), true);
      });
      this.meshes.push(mesh);
    }
  }

  show(frame) {
    const [before, after, share] = locate(data.rows, frame);
    const [pose, next] = [new Pose(), new Pose()];
    data.movers.forEach((body, mover) => {
      pose.read(this.#poses, before * data.movers.length + mover);
      next.read(this.#poses, after * data.movers.length + mover);
      pose.position.lerp(next.position, share);
      pose.rotation.slerp(next.rotation, share);
      this.#place(body, pose, before >= data.births[mover] && before < data.lifetimes[mover]);
    });
    for (const mesh of this.meshes) if (mesh.userData.keys) this.#deform(mesh, frame / data.fps);
  }

  nameAt(pointer, camera) {
    const ray = new THREE.Raycaster();
    ray.setFromCamera(pointer, camera);
    for (const mesh of this.meshes) mesh.boundingSphere = null;
    const [hit] = ray.intersectObjects(this.meshes);
    return hit ? data.names[hit.object.userData.bodies[hit.instanceId]] : "";
  }

  #place(body, pose, isPresent) {
    const [mesh, place] = this.#slots[body];
    mesh.setMatrixAt(place, this.#matrix.compose(pose.position, pose.rotation, this.#scale.setScalar(+isPresent)));
    mesh.instanceMatrix.needsUpdate = true;
  }

  #deform(mesh, seconds) {
    const { keys } = mesh.userData;
    const [before, after, share] = locate(keys.seconds, seconds);
    const { array } = mesh.geometry.attributes.position;
    for (let i = 0; i < array.length; i++) {
      array[i] = keys.vertices[before * array.length + i] * (1 - share) + keys.vertices[after * array.length + i] * share;
    }
    mesh.geometry.attributes.position.needsUpdate = true;
    mesh.geometry.boundingSphere = null;
  }
}

function makeScene(bodies) {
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
  for (const thing of [sky, sun, ...bodies.meshes]) scene.add(thing);
  return scene;
}

class Player {
  #canvas = element("view");
  #renderer = new THREE.WebGLRenderer({ canvas: this.#canvas, antialias: true });
  #camera = new THREE.PerspectiveCamera(35);
  #bodies = new Bodies();
  #scene = makeScene(this.#bodies);
  #frame = 0;
  #isPlaying = false;
  #lastTick = null; // ms
  #isDue = false;

  constructor() {
    this.#renderer.shadowMap.enabled = true;
    this.#camera.up.set(0, 0, 1);
    this.#camera.position.set(0.35, -0.85, 0.4).setLength(3.4 * data.reach);
    new THREE.OrbitControls(this.#camera, this.#canvas).addEventListener("change", () => this.#redraw());
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
    element("scrub").max = lastFrame;
    element("scrub").oninput = (event) => this.#stopAt(+event.target.value);
    element("play").onclick = () => this.#play(!this.#isPlaying);
    document.onkeydown = (event) => this.#press(event);
    this.#canvas.onpointerdown = (down) => (this.#canvas.onpointerup = (up) => this.#click(down, up));
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #press(event) {
    if (event.target.matches("select") || (event.key === " " && event.target.matches("button"))) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) this.#stopAt(Math.floor(this.#frame) + step);
    else if (event.key === " ") this.#play(!this.#isPlaying);
    else return;
    event.preventDefault();
  }

  #click(down, up) {
    if (Math.hypot(up.offsetX - down.offsetX, up.offsetY - down.offsetY) > CLICK) return;
    const { clientWidth, clientHeight } = this.#canvas;
    const pointer = { x: (2 * up.offsetX) / clientWidth - 1, y: 1 - (2 * up.offsetY) / clientHeight };
    element("note").textContent = this.#bodies.nameAt(pointer, this.#camera);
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

    const distance = Math.max(this.#camera.position.length(), data.reach);
    Object.assign(this.#camera, { near: distance / 200, far: distance * 200 }).updateProjectionMatrix();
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
