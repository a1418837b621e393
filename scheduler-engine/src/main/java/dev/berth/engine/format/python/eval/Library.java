package dev.berth.engine.format.python.eval;

/** Something of a library, known by its dotted name alone. */
public record Library(Run run, String name) implements Thing {
    @Override
    public Val attribute(String attribute, Node at) {
        return switch (name + "." + attribute) {
            case "os.environ" -> new Val(run.environment, at);
            case "sys.argv" -> run.list(run.argv, null, at);
            case "typing.TYPE_CHECKING" -> new Val(false, at);
            default -> new Val(new Library(run, name + "." + attribute), at);
        };
    }

    @Override
    public Val call(Call call) {
        Val known = StandardLibrary.call(run, name, call);
        known = known != null ? known : CommandLines.call(run, name, call);
        known = known != null ? known : run.host.call(name, call);
        return known != null ? known : run.unseen(call);
    }
}
