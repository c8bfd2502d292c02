/** Stays alive, and never calls `expose`. */

setInterval(() => {}, 1000);
