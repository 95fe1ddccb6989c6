// Draws a plain GLB with three.js, whose scripts the page has loaded as globals.

const backdrops = { visual: 0xb9c8d6, infrared: 0x101010 };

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

  draw() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    this.renderer.render(this.scene, this.camera);
  }
}
