// The dependency graph as a page with no script, which can load nothing.
import { createHash } from "node:crypto";
import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { Graph } from "./protocol";

export const NODE_COMMAND = "pulint.revealNode";

// The layout takes seconds beyond these, and the picture tells nothing.
const MOST_NODES = 300;
const MOST_ROWS_CROSSED = 3000;
const LONGEST_LABEL = 48;
const NODE_HEIGHT = 48;
const PADDING = 12;
// Of a monospaced font, in the two sizes below.
const KEY_CHARACTER = 7.9;
const TYPE_CHARACTER = 6.7;

const STYLE = `
h1 { font-size: 1.1em; margin-bottom: 0.3em; }
p { color: var(--vscode-descriptionForeground); margin-top: 0; }
p.error { color: var(--vscode-editorError-foreground); }
svg { font-family: var(--vscode-editor-font-family), monospace; }
rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-charts-green); stroke-width: 1.5; }
.read rect { stroke: var(--vscode-charts-blue); stroke-dasharray: 5 3; }
a { text-decoration: none; }
a:hover rect, a:focus rect { fill: var(--vscode-list-hoverBackground); stroke: var(--vscode-focusBorder); }
.key { fill: var(--vscode-editor-foreground); font-size: 13px; font-weight: bold; }
.type { fill: var(--vscode-descriptionForeground); font-size: 11px; }
polyline { fill: none; stroke: var(--vscode-descriptionForeground); stroke-linejoin: round; marker-end: url(#arrow); }
polyline.parent { stroke-dasharray: 2 4; }
marker path { fill: var(--vscode-descriptionForeground); }
`;
const POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`;

const escape = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const shorten = (text: string): string => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

export function page(graph: Graph | null, project: string): string {
  const head = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${STYLE}</style>`;
  return `<!DOCTYPE html><html lang="en"><head>${head}</head><body>${body(graph, project)}</body></html>`;
}

function body(graph: Graph | null, project: string): string {
  if (graph === null) {
    return "<p>There is nothing to show: this is no Pulumi YAML project, or the server is not running.</p>";
  }
  const errors = graph.errors > 0 ? '<p class="error">The program has errors, so something may be missing here.</p>' : "";
  const heading = `<h1>${escape(graph.title)}</h1>${errors}`;
  if (graph.nodes.length === 0) {
    return `${heading}<p>The program has no resources.</p>`;
  }
  if (graph.nodes.length > MOST_NODES || rowsCrossed(graph) > MOST_ROWS_CROSSED) {
    return `${heading}<p>The graph is too large to draw: it has ${graph.nodes.length} resources and ${graph.edges.length} arrows.</p>`;
  }
  const legend = "An arrow leads to what needs a resource; a dotted one, to its child. Click a resource to go to it.";
  return `${heading}<p>${legend}</p>${picture(graph, project)}`;
}

/** By all the arrows together, which is what the layout's time depends on. They come in the order of deployment. */
function rowsCrossed({ edges }: Graph): number {
  const rows = new Map<number, number>();
  const row = (node: number): number => rows.get(node) ?? 0;
  edges.forEach(({ from, to }) => rows.set(to, Math.max(row(to), row(from) + 1)));
  return edges.reduce((sum, { from, to }) => sum + row(to) - row(from), 0);
}

function picture({ nodes, edges }: Graph, project: string): string {
  const placed = new Layout().setGraph({ rankdir: "TB", nodesep: 24, ranksep: 44, marginx: 4, marginy: 4 });
  for (const [index, { key, type }] of nodes.entries()) {
    const text = Math.max(shorten(key).length * KEY_CHARACTER, shorten(type).length * TYPE_CHARACTER);
    placed.setNode(`${index}`, { width: text + 2 * PADDING, height: NODE_HEIGHT });
  }
  edges.forEach(({ from, to }) => placed.setEdge(`${from}`, `${to}`, {}));
  layout(placed);

  const arrows = edges.map(({ from, to, kind }) => {
    const points: { x: number; y: number }[] = placed.edge(`${from}`, `${to}`).points;
    return `<polyline class="${kind}" points="${points.map(({ x, y }) => `${x},${y}`).join(" ")}"/>`;
  });
  const boxes = nodes.map(({ key, type, kind }, index) => {
    const { x, y, width, height } = placed.node(`${index}`);
    const link = `command:${NODE_COMMAND}?${encodeURIComponent(encodeURIComponent(JSON.stringify([project, index])))}`;
    return `<a class="${kind}" href="${escape(link)}" transform="translate(${x - width / 2} ${y - height / 2})">
      <title>${escape(`${key}: ${type}`)}</title><rect width="${width}" height="${height}" rx="6"/>
      <text class="key" x="${PADDING}" y="20">${escape(shorten(key))}</text>
      <text class="type" x="${PADDING}" y="37">${escape(shorten(type))}</text></a>`;
  });
  const { width, height } = placed.graph();
  const marker = '<marker id="arrow" markerWidth="9" markerHeight="8" refX="9" refY="4" orient="auto"><path d="M0 0L9 4L0 8z"/></marker>';
  return `<svg width="${width}" height="${height}"><defs>${marker}</defs>${arrows.join("")}${boxes.join("")}</svg>`;
}
