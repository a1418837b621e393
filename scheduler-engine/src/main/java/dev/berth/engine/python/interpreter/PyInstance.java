package dev.berth.engine.python.interpreter;

import java.util.List;

/** An object of one of the program's classes. */
public record PyInstance(Interpreter run, PyClass type, PyDict attributes) implements HasAttributes {
    @Override
    public TracedValue attribute(String name, SyntaxNode at) {
        TracedValue own = attributes.get(name);
        return own != null ? own : inherited(type.lineage(), name, at);
    }

    TracedValue inherited(List<PyClass> lineage, String name, SyntaxNode at) {
        TracedValue member = PyClass.member(lineage, name);
        if (member == null && (name.equals("model_dump") || name.equals("dict") || name.equals("_asdict"))) {
            return PyObject.builtin(at, call -> call.result(run.dict("").putAll(attributes)));
        }
        if (member == null) {
            return type.libraryBases()
                    .findFirst()
                    .map(base -> new TracedValue(new LibraryMember(run, base + "." + name), at))
                    .orElse(HasAttributes.super.attribute(name, at));
        }
        if (!(member.raw() instanceof PyFunction method) || method.flavour.equals("staticmethod")) {
            return member;
        }
        PyObject bound = method.boundTo(new TracedValue(method.flavour.equals("classmethod") ? type : this, at));
        return method.flavour.equals("property") ? bound.call(CallArguments.of(at)) : new TracedValue(bound, at);
    }

    @Override
    public TracedValue call(CallArguments call) {
        return run.call(attribute("__call__", call.at()), call);
    }
}
