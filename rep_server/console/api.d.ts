// What src/site/console.cpp sends, and what three.js's scripts define.

import * as three from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader";

declare global {
  const THREE: typeof three & { OrbitControls: typeof OrbitControls; GLTFLoader: typeof GLTFLoader };
}

export interface CatalogueEntry {
  checksum: string;
  name: string;
  version: string;
  vendor: string;
  licence: string;
  entity_types: string[];
  signers: { key: string; name: string }[];
  bytes: number;
  whole: boolean;
  standing: "cached" | "pushed" | "pinned";
}

export interface Model extends CatalogueEntry {
  states: { name: string; triangles: number[]; infrared_triangles: number[] }[];
  sounds: { name: string; when: string; digest: string }[];
  fields: { name: string; values: { name: string; bits: number }[]; at_rest: string }[];
  lights: string[];
  stations: string[];
}

export interface Entity {
  id: string;
  entity_type: string;
  marking: string;
  outfit: "own" | "by_type" | "stand_in" | "none";
  checksum: string;
  model: string;
  silent_s: number;
}

export interface Status {
  revision: number;
  representations: number;
  store_bytes: number;
  quota_bytes: number;
  hits: number;
  misses: number;
  saved_bytes: number;
  lan_sent_bytes: number;
  http_sent_bytes: number;
  entity_count: number;
  entities: Entity[];
  unmodelled_count: number;
  unmodelled: { entity_type: string; entities: number; stand_in: string }[];
  transfers: { checksum: string; name: string; held_bytes: number; total_bytes: number }[];
  gateway: { links: Link[]; saved_bytes: number } | null;
}

interface Link {
  peer: string;
  up: boolean;
  bits_per_second: number;
  sent: Record<string, number>;
  received: Record<string, number>;
}
