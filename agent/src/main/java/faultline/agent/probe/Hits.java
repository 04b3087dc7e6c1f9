package faultline.agent.probe;

/** What a scope ran, taken from it to be written. */
final class Hits {
    /** The head of the list of counters, or null if no line ran. */
    final Counters latest;
    /** A bit for each method without lines to count that was entered. */
    final long[] visited;

    Hits(Counters latest, long[] visited) {
        this.latest = latest;
        this.visited = visited;
    }

    boolean isEmpty() {
        for (long word : visited) {
            if (word != 0) {
                return false;
            }
        }
        return latest == null;
    }
}
