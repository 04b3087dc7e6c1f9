// Gives each line the figure and the order that the findings give it, so that every view agrees with the first.

import { percent } from "./dom.js";

/** @import { Finding, Line, Payload, Place, Ranked, Spot } from "./types.js" */

/**
 * Completes the payload's lines.
 * @param {Payload} payload
 * @returns {{suspects: Line[], stops: Spot[]}}
 */
export function blame({ report, lines, lines_by_finding: linesByFinding }) {
  const { findings } = report;
  for (const [index, line] of lines.entries()) Object.assign(line, { index, figure: "", heat: 0 });
  if (findings.length === 1 && !report.cause_elsewhere) rate(lines, findings[0]);
  // The whole run's ranking assumes one cause. With several, a line counts for what it does in its own finding.
  for (const [index, finding, { score, probability, rank, tied, reasons }] of linesByFinding) {
    Object.assign(lines[index], { finding, score, probability, rank, tied, reasons });
  }
  const ranked = linesByFinding.map(([index]) => lines[index]);
  for (const [at, finding] of findings.entries()) rate(ranked.filter((line) => line.finding === at), finding);

  const places = findings.flatMap((finding) => finding.places);
  const placed = places.flatMap((place) => lines.filter((line) => covers(place, line)));
  const suspects = [...new Set([...placed, ...ranked.sort((a, b) => b.score - a.score), ...lines])];
  for (const [position, line] of suspects.entries()) line.position = position;
  const spots = [...places.map(focusOf), ...suspects];
  return { suspects, stops: [...new Map(spots.map((spot) => [`${spot.file}:${spot.line}`, spot])).values()] };
}

/**
 * Where re-running has singled out a change, its lines are the answer and no odds are shown.
 * @param {Line[]} lines best first
 * @param {Finding} finding
 */
function rate(lines, finding) {
  const best = lines[0]?.probability;
  for (const line of lines) {
    if (finding.kind === "change") {
      line.heat = Number(finding.places.some((place) => covers(place, line)));
    } else {
      line.figure = scoreLabel(line);
      // Probabilities fall off so quickly that the square root shows them better.
      line.heat = Math.sqrt(best ? (line.probability ?? 0) / best : 1 / (line.rank + (line.tied - 1) / 4));
    }
  }
}

/** @param {Pick<Ranked, "score" | "probability">} line */
export function scoreLabel({ score, probability }) {
  if (probability !== undefined) return percent(probability);
  return score >= 1e12 ? "max" : score.toFixed(Math.abs(score) >= 100 ? 0 : 3);
}

/**
 * @param {Place} place
 * @returns {Spot}
 */
export function focusOf(place) {
  return { file: place.file, line: place.focus };
}

/**
 * It goes by the place's code, which is numbered as the file is now.
 * @param {Place} place
 * @param {Spot} spot
 */
export function covers(place, { file, line }) {
  if (place.file !== file) return false;
  if (!place.code) return line >= place.line && line <= (place.end ?? place.line);
  return line === place.focus || place.code.some((shown) => shown.line === line && shown.role !== "context");
}
