// Keeps a run's page current.

import { follow } from "./following.js";
import { morphChildren } from "./morph.js";

const live = document.getElementById("live");
follow(live.dataset, (fresh) => morphChildren(live, fresh));
