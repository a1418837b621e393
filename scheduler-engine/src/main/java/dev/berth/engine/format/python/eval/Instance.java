package dev.berth.engine.format.python.eval;

import java.util.List;

/** An object of one of the program's classes. */
public record Instance(Run run, Klass type, Dict attributes) implements HasAttributes {
    @Override
    public Val attribute(String name, Node at) {
        Val own = attributes.get(name);
        return own != null ? own : inherited(type.lineage(), name, at);
    }

    Val inherited(List<Klass> lineage, String name, Node at) {
        Val member = Klass.member(lineage, name);
        if (member == null && (name.equals("model_dump") || name.equals("dict") || name.equals("_asdict"))) {
            return Thing.builtin(at, call -> call.result(run.dict("").putAll(attributes)));
        }
        if (member == null) {
            return type.libraryBases()
                    .findFirst()
                    .map(base -> new Val(new Library(run, base + "." + name), at))
                    .orElse(HasAttributes.super.attribute(name, at));
        }
        if (!(member.raw() instanceof Func method) || method.flavour.equals("staticmethod")) {
            return member;
        }
        Thing bound = method.boundTo(new Val(method.flavour.equals("classmethod") ? type : this, at));
        return method.flavour.equals("property") ? bound.call(Call.of(at)) : new Val(bound, at);
    }

    @Override
    public Val call(Call call) {
        return run.call(attribute("__call__", call.at()), call);
    }
}
