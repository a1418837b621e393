package dev.berth.engine.python.interpreter;

/** Something of a library, known by its dotted name alone. */
public record LibraryMember(Interpreter run, String name) implements PyObject {
    @Override
    public TracedValue attribute(String attribute, SyntaxNode at) {
        return switch (name + "." + attribute) {
            case "os.environ" -> new TracedValue(run.environment, at);
            case "sys.argv" -> run.list(run.argv, null, at);
            case "typing.TYPE_CHECKING" -> new TracedValue(false, at);
            default -> new TracedValue(new LibraryMember(run, name + "." + attribute), at);
        };
    }

    @Override
    public TracedValue call(CallArguments call) {
        TracedValue known = StandardLibraryModel.call(run, name, call);
        known = known != null ? known : CommandLineLibraries.call(run, name, call);
        known = known != null ? known : run.host.call(name, call);
        return known != null ? known : run.unseen(call);
    }
}
