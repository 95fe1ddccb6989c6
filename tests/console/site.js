// The programs of a site, on the loopback of the network namespace that console_test.cpp makes.
// usage: node scenarios/NAME.js REPNET FOLDER_OF_MODELS SCREENSHOT_FOLDER
import { execFile, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { browse } from "./browser.js";

const [repnet, folder, screenshots] = process.argv.slice(2);
export const url = "http://127.0.0.1:5080/";

/** @type {Program[]} */
const programs = [];

/** A `repnet` command that keeps running, and ends when this script does. */
class Program {
  /** @param {string[]} command */
  constructor(command) {
    this.child = spawn("setpriv", ["--pdeathsig", "KILL", ...command]);
    this.exited = once(this.child, "exit");
    this.log = "";
    this.child.stdout.resume();
    this.child.stderr.on("data", (text) => (this.log += text));
    programs.push(this);
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.exited;
  }
}

/**
 * @param {string} line The arguments of `repnet`, with spaces between them.
 * @returns What it printed.
 */
export async function run(line) {
  return (await promisify(execFile)(repnet, line.split(" "))).stdout;
}

/** @param {string} line */
export function start(line) {
  return new Program([repnet, ...line.split(" ")]);
}

/**
 * Starts a server or a gateway, and waits until its console is there.
 * @param {string} line
 */
export async function serve(line) {
  const program = start(`${line} --http ${new URL(url).host}`);
  while (
    !(await fetch(url).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (program.child.exitCode !== null) throw new Error(program.log);
    await sleep(50);
  }
  return program;
}

/** @param {string} series Without its "repnet_". */
export async function metric(series) {
  const lines = (await (await fetch(`${url}metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`repnet_${series} `))?.split(" ")[1]);
}

/**
 * Runs `steps` in a browser, and then ends the programs that they started.
 * @param {Parameters<typeof browse>[1]} steps
 */
export async function play(steps) {
  process.chdir(folder);
  try {
    await browse(screenshots, steps);
  } finally {
    await Promise.all(programs.map((program) => program.stop("SIGKILL")));
  }
}

/**
 * @typedef {object} Vehicle
 * @property {number} number The last part of its ID.
 * @property {string} type
 * @property {string} [marking]
 * @property {boolean} [leaves]
 */

/**
 * An Entity State PDU with no checksum, as a simulator that knows nothing of repnet sends it.
 * @param {Vehicle} vehicle
 */
function entityState({ number, type, marking = "", leaves = false }) {
  const pdu = Buffer.alloc(144);
  pdu.set([7, 1, 1, 1]);
  pdu.writeUInt16BE(pdu.length, 8);
  [9, 9, number].forEach((part, place) => pdu.writeUInt16BE(part, 12 + 2 * place));
  const [kind, domain, country, ...rest] = type.split(".").map(Number);
  pdu.set([kind, domain, country >> 8, country & 0xff, ...rest], 20);
  pdu.writeUInt32BE(leaves ? 1 << 23 : 0, 84);
  pdu.write(`\x01${marking}`, 128, 12, "latin1");
  return pdu;
}

/**
 * Announces each vehicle once, in bundles that a busy server's socket has room for.
 * @param {Vehicle[]} vehicles
 */
export async function announce(vehicles) {
  const perBundle = 50;
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  socket.setBroadcast(true);
  for (let first = 0; first < vehicles.length; first += perBundle) {
    const bundle = vehicles.slice(first, first + perBundle).map(entityState);
    socket.send(bundle, 3000, "127.255.255.255");
    await sleep(5);
  }
  socket.close();
}
