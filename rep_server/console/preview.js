// Draws a plain GLB with three.js, whose scripts the page has loaded as globals.

const backdrops = { visual: 0xb9c8d6, infrared: 0x101010 };

/**
 * Debian's three.js drops the alpha of vertex colours, where a coarse level has its transparency.
 * @param {import("three").Shader} shader
 */
function readVertexAlpha(shader) {
  shader.vertexShader =
    `attribute float alpha; varying float vAlpha;\n${shader.vertexShader}`.replace(
      "#include <color_vertex>",
      "$&\nvAlpha = alpha;",
    );
  shader.fragmentShader = `varying float vAlpha;\n${shader.fragmentShader}`.replace(
    "#include <color_fragment>",
    "$&\ndiffuseColor.a *= vAlpha;",
  );
}

/** @param {import("three").Object3D} node */
function honourAlpha(node) {
  if (!(node instanceof THREE.Mesh && node.geometry instanceof THREE.BufferGeometry)) return;
  const colours = node.geometry.getAttribute("color");
  for (const material of [node.material].flat()) {
    material.depthWrite = !material.transparent;
    if (!colours || !(material.transparent || material.alphaTest > 0)) continue;
    const alphas = Float32Array.from({ length: colours.count }, (_, at) => colours.getW(at));
    node.geometry.setAttribute("alpha", new THREE.BufferAttribute(alphas, 1));
    material.onBeforeCompile = readVertexAlpha;
  }
}

export class Preview {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    if (typeof THREE === "undefined") throw new Error("install libjs-three on the server");
    // The kept buffer lets the browser's "Save image" work.
    const settings = { canvas, antialias: true, preserveDrawingBuffer: true };
    this.renderer = new THREE.WebGLRenderer(settings);
    this.renderer.gammaOutput = true;
    this.renderer.gammaFactor = 2.2;
    this.camera = new THREE.PerspectiveCamera(30, 3 / 2);
    this.controls = new THREE.OrbitControls(this.camera, canvas);
    this.scene = new THREE.Scene();
    const sun = new THREE.DirectionalLight(0xffffff, 1.1);
    sun.position.set(2, 4, 3);
    this.scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x807868, 1));
    /** @type {import("three").Object3D | null} */
    this.model = null;
    this.controls.addEventListener("change", () => this.draw());
    this.controls.enableKeys = false;
    canvas.addEventListener("keydown", (event) => this.moveByKey(event));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /**
   * @param {ArrayBuffer} glb
   * @returns {Promise<import("three").Object3D>}
   */
  static parse(glb) {
    return new Promise((resolve, reject) => {
      new THREE.GLTFLoader().parse(glb, "", (gltf) => resolve(gltf.scene), reject);
    });
  }

  /**
   * @param {import("three").Object3D} model
   * @param {boolean} isInfrared
   * @param {boolean} reframes False keeps the view, so that levels and states can be compared.
   */
  show(model, isInfrared, reframes) {
    this.clear();
    this.model = model;
    model.traverse(honourAlpha);
    this.scene.add(model);
    this.scene.background = new THREE.Color(isInfrared ? backdrops.infrared : backdrops.visual);
    if (reframes) this.frame(model);
    this.draw();
  }

  /** Frees the graphics memory too, which three.js leaves to its caller. */
  clear() {
    if (!this.model) return;
    this.scene.remove(this.model);
    this.model.traverse((node) => {
      if (!(node instanceof THREE.Mesh)) return;
      node.geometry.dispose();
      for (const material of [node.material].flat()) {
        for (const value of Object.values(material)) {
          if (value instanceof THREE.Texture) value.dispose();
        }
        material.dispose();
      }
    });
    this.model = null;
    this.draw();
  }

  /** @param {import("three").Object3D} model */
  frame(model) {
    const ball = new THREE.Box3().setFromObject(model).getBoundingSphere(new THREE.Sphere());
    const direction = new THREE.Vector3(0.75, 0.4, 0.8).normalize();
    this.camera.position.copy(ball.center).addScaledVector(direction, 3.1 * ball.radius);
    this.camera.near = ball.radius / 50;
    this.camera.far = ball.radius * 100;
    this.camera.updateProjectionMatrix();
    this.controls.target.copy(ball.center);
    this.controls.update();
  }

  /** @param {KeyboardEvent} event */
  moveByKey(event) {
    const step = Math.PI / 12;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const view = new THREE.Spherical().setFromVector3(
      this.camera.position.clone().sub(this.controls.target),
    );
    if (event.key === "ArrowLeft") view.theta += step;
    else if (event.key === "ArrowRight") view.theta -= step;
    else if (event.key === "ArrowUp") view.phi += step;
    else if (event.key === "ArrowDown") view.phi -= step;
    else if (event.key === "+" || event.key === "=") view.radius /= 1.2;
    else if (event.key === "-") view.radius *= 1.2;
    else return;
    event.preventDefault();
    view.makeSafe();
    this.camera.position.setFromSpherical(view).add(this.controls.target);
    this.controls.update();
  }

  draw() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.renderer.render(this.scene, this.camera);
  }
}
