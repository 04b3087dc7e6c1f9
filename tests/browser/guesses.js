// The tests of pages without a proof, which share their browsers.

import "./claims.test.js";
import "./exploring.test.js";
import "./reading.test.js";
