import { follow } from "../following.js";
import { morphChildren } from "../morph.js";
import { listenForKeys } from "./keys.js";
import { listenForJumps } from "./jumps.js";
import { Stage } from "./stage.js";

const byId = (id) => document.getElementById(id);

function setStage() {
  if (byId("stage")) listenForJumps(new Stage(byId("stage")));
}

/** The stage keeps its zoom and its place until there is another picture to show. A comment is never touched. */
function redraw(fresh) {
  const update = (id) => byId(id) && fresh.getElementById(id) && morphChildren(byId(id), fresh.getElementById(id));
  const isNew = byId("pictures").dataset.shows !== fresh.getElementById("pictures").dataset.shows;
  const hasMore = byId("iterations")?.childElementCount !== fresh.getElementById("iterations")?.childElementCount;
  for (const id of ["ways", "summary", "subject"]) update(id);
  const hasNews = byId("findings").textContent !== fresh.getElementById("findings").textContent;
  if (!isNew && !hasMore) return hasNews && update("findings");
  for (const id of ["pictures", "findings"]) byId(id).replaceWith(fresh.getElementById(id));
  setStage();
}

setStage();
listenForKeys();
follow(byId("ways").dataset, redraw);
