/** A worker that never calls `expose`. */
