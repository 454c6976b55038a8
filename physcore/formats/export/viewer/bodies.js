// The bodies that page.py puts in the page. A pose is seven floats: the position, then the rotation as (w, x, y, z).
"use strict";

const POSE = 7;
const PICKED_GLOW = new THREE.Color(0.5, 0.4, 0.05); // added to the color of the body that is picked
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
    this.rotation.set(poses[at + 4], poses[at + 5], poses[at + 6], poses[at + 3]).normalize();
    return this;
  }
}

class Bodies {
  meshes = [];
  #slots = []; // for each body, its mesh and its place there
  #start = unpack(data.start);
  #poses = unpack(data.poses);
  #movers = new Map(data.movers.map((body, mover) => [body, mover]));
  #colors = [];
  #matrix = new THREE.Matrix4();
  #scale = new THREE.Vector3();

  constructor() {
    const palette = data.palette.map((color) => new THREE.Color(color));
    for (const model of data.models) {
      const geometry = new THREE.BufferGeometry();
      geometry.setAttribute("position", new THREE.BufferAttribute(unpack(model.vertices), 3));
      geometry.setIndex(new THREE.BufferAttribute(unpack(model.triangles, Uint32Array), 1));
      if (model.normals) geometry.setAttribute("normal", new THREE.BufferAttribute(unpack(model.normals), 3));
      else geometry.computeVertexNormals(); // only for the shadows' bias
      const colors = model.colors && unpack(model.colors);
      const vertexColors = colors?.length > 3;
      if (vertexColors) geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3));
      const own = colors && new THREE.Color().fromArray(vertexColors ? [1, 1, 1] : colors);
      const material = new THREE.MeshLambertMaterial({ flatShading: !model.normals, side: THREE.DoubleSide, vertexColors });
      const mesh = new THREE.InstancedMesh(geometry, material, model.bodies.length);
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
      mesh.userData = { bodies: model.bodies, keys: model.keys && { ...model.keys, vertices: unpack(model.keys.vertices) } };
      model.bodies.forEach((body, place) => {
        this.#slots[body] = [mesh, place];
        this.#colors[body] = own ?? palette[data.colors[body]];
        this.highlight(body, false);
        this.#place(body, new Pose().read(this.#start, body), true);
      });
      this.meshes.push(mesh);
    }
  }

  show(frame) {
    const place = locate(data.rows, frame);
    const [pose, next] = [new Pose(), new Pose()];
    data.movers.forEach((body, mover) => {
      this.#place(body, this.#blend(mover, place, pose, next), this.#exists(mover, place[0]));
    });
    for (const mesh of this.meshes) if (mesh.userData.keys) this.#deform(mesh, frame / data.fps);
  }

  // Its pose, and its speed and spin between the two frames around that. Null while it does not exist.
  state(body, frame) {
    const mover = this.#movers.get(body);
    if (mover === undefined) return { ...new Pose().read(this.#start, body), speed: 0, spin: 0 };
    const place = locate(data.rows, frame);
    if (!this.#exists(mover, place[0])) return null;
    const first = Math.max(Math.min(place[0], data.lifetimes[mover] - 2), 0);
    const [one, other] = [first, first + 1].map((row) => this.#at(mover, Math.min(row, data.rows.length - 1)));
    const seconds = data.times[first + 1] - data.times[first] || Infinity;
    const [speed, spin] = [one.position.distanceTo(other.position), one.rotation.angleTo(other.rotation)];
    return { ...this.#blend(mover, place, new Pose(), new Pose()), speed: speed / seconds, spin: spin / seconds };
  }

  highlight(body, isPicked) {
    const [mesh, place] = this.#slots[body];
    mesh.setColorAt(place, isPicked ? this.#colors[body].clone().add(PICKED_GLOW) : this.#colors[body]);
    mesh.instanceColor.needsUpdate = true;
  }

  bodyAt(pointer, camera) {
    const ray = new THREE.Raycaster();
    ray.setFromCamera(pointer, camera);
    for (const mesh of this.meshes) mesh.boundingSphere = null;
    const [hit] = ray.intersectObjects(this.meshes);
    return hit ? hit.object.userData.bodies[hit.instanceId] : null;
  }

  #at(mover, row, pose = new Pose()) {
    return pose.read(this.#poses, row * data.movers.length + mover);
  }

  #exists(mover, row) {
    return row >= data.births[mover] && row < data.lifetimes[mover];
  }

  #blend(mover, [before, after, share], pose, next) {
    this.#at(mover, before, pose).position.lerp(this.#at(mover, after, next).position, share);
    pose.rotation.slerp(next.rotation, share);
    return pose;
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
