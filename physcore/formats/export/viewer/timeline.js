// Contacts and the report's problems: marked along the timeline, and shown where and when they happen.
"use strict";

const HIT = 5; // floats: the frame, the speed and the position
const HIT_SECONDS = 0.25; // for which a contact is shown
const SNAP = 6; // pixels from a mark, within which a click goes to it

function readHits() {
  const [values, bodies] = [unpack(data.hits.values), unpack(data.hits.bodies, Int32Array)];
  return Array.from({ length: values.length / HIT }, (_, i) => ({
    frame: Math.ceil(values[HIT * i] - 1e-3),
    speed: values[HIT * i + 1],
    position: new THREE.Vector3().fromArray(values, HIT * i + 2),
    bodies: [bodies[2 * i], bodies[2 * i + 1]],
  }));
}

function octahedron() {
  const corners = new Float32Array([1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1]);
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(corners, 3));
  geometry.setIndex([0, 1, 2, 3].flatMap((i) => [i, (i + 1) % 4, 4, (i + 1) % 4, i, 5]));
  return geometry;
}

class Timeline {
  #hits = readHits();
  #shown = this.#hits; // those of the picked body, or else all
  #canvas = element("marks");
  markers = new THREE.InstancedMesh(
    octahedron(),
    new THREE.MeshLambertMaterial({ color: "#000", emissive: "#0a5cff", flatShading: true, depthTest: false }),
    this.#hits.length || 1,
  );

  // `goTo` takes a frame, and perhaps a body to pick.
  constructor(goTo) {
    Object.assign(this.markers, { frustumCulled: false, renderOrder: 1 });
    element("hits").hidden = !this.#hits.length;
    element("report").hidden = !data.findings.length;
    element("count").textContent = `${data.findings.length} ${data.findings.length === 1 ? "problem" : "problems"}`;
    for (const { frame, text, bodies } of data.findings) {
      const button = element("problems").appendChild(document.createElement("li")).appendChild(document.createElement("button"));
      Object.assign(button, { textContent: `Frame ${frame}: ${text}`, onclick: () => goTo(frame, bodies[0]) });
    }
    this.#canvas.onclick = ({ offsetX }) => {
      const away = (mark) => Math.abs(this.#x(mark.frame) - offsetX);
      const nearest = (marks) => marks.filter((mark) => away(mark) <= SNAP).sort((a, b) => away(a) - away(b))[0];
      const problem = nearest(data.findings);
      const mark = problem ?? nearest(this.#shown);
      goTo(mark?.frame ?? Math.round((offsetX / this.#canvas.clientWidth) * lastFrame), problem?.bodies[0]);
    };
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  pick(body) {
    this.#shown = body === null ? this.#hits : this.#hits.filter((hit) => hit.bodies.includes(body));
    this.#draw();
  }

  show(frame, size) {
    const frames = HIT_SECONDS * data.fps;
    const recent = element("contacts").checked ? this.#shown.filter((hit) => hit.frame <= frame && frame < hit.frame + frames) : [];
    const matrix = new THREE.Matrix4();
    recent.forEach((hit, i) => {
      const scale = size * (1 - (frame - hit.frame) / frames / 2);
      this.markers.setMatrixAt(i, matrix.makeScale(scale, scale, scale).setPosition(hit.position));
    });
    this.markers.count = recent.length;
    this.markers.instanceMatrix.needsUpdate = true;
  }

  #x(frame) {
    return (frame / (lastFrame || 1)) * (this.#canvas.clientWidth - 2) + 1;
  }

  // A contact's mark is as tall as the root of its speed.
  #draw() {
    const { clientWidth, clientHeight } = this.#canvas;
    Object.assign(this.#canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    const context = this.#canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const fastest = this.#shown.reduce((most, hit) => Math.max(most, hit.speed), 0);
    context.fillStyle = "#3f8fd2";
    for (const { frame, speed } of this.#shown) {
      context.fillRect(this.#x(frame) - 1, clientHeight, 2, -Math.max(clientHeight * Math.sqrt(speed / fastest), 2));
    }
    context.fillStyle = "#d32f2f";
    for (const { frame } of data.findings) context.fillRect(this.#x(frame) - 2, 0, 4, clientHeight);
  }
}
