package dev.berth.engine.format.terraform;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.ExpandedText;
import dev.berth.engine.format.template.TemplateExpander;
import dev.berth.engine.format.template.TemplateOperators;
import dev.berth.engine.format.template.TemplateScope;
import dev.berth.engine.format.template.TemplateValue;
import dev.berth.engine.format.template.TemplateValue.Mapping;
import dev.berth.engine.format.template.TemplateValue.Text;
import dev.berth.engine.format.template.TemplateValue.Unknown;
import dev.berth.engine.format.template.TemplateValueSerializer;
import dev.berth.engine.input.InputException;
import dev.berth.engine.text.SourceRange;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Terraform module: the {@code .tf} files of one folder. Values that exist only after {@code terraform apply}, such
 * as a resource's id, are unknown.
 */
public final class TerraformModule {
    private static final int DEEPEST_REFERENCE = 60;
    private static final int MOST_CALLS = 200;

    private final TerraformProject project;
    private final String folder;
    private final Map<String, TemplateValue> computed = new HashMap<>();
    private final Set<String> inProgress = new HashSet<>();
    private final Set<TemplateFileReference> templateCalls = new LinkedHashSet<>();
    private final TemplateScope scope = new ModuleScope();
    private @Nullable List<HclBlock> written;
    private @Nullable List<TerraformProject.ModuleCall> calls;

    /**
     * The arguments of the {@code module} block that this instance is evaluated for; null if it is evaluated for all
     * its callers at once.
     */
    private @Nullable Map<String, TemplateValue> argumentsOfCall;

    private @Nullable TerraformModule caller;

    TerraformModule(TerraformProject project, String folder) {
        this.project = project;
        this.folder = folder;
    }

    /**
     * Returns the local modules that {@code file} calls, and those that they call in turn. Each is evaluated with the
     * arguments of its own {@code module} block, so a variable stays known when other callers pass it a different
     * value.
     */
    public List<TerraformModule> calledFrom(SourceText file) {
        List<TerraformModule> called = new ArrayList<>();
        addCalled(block -> block.range().source().equals(file), called);
        return called;
    }

    private void addCalled(Predicate<HclBlock> wanted, List<TerraformModule> called) {
        for (EvaluatedTerraformBlock call : instances(block -> block.type().equals("module") && wanted.test(block))) {
            String source = call.text("source").orElse("");
            if (source.startsWith(".")) {
                if (called.size() >= MOST_CALLS) {
                    throw new InputException(
                            call.range().location(),
                            "This makes more than " + MOST_CALLS + " calls of modules, the most that Berth follows.");
                }
                TerraformModule module = new TerraformModule(project, TerraformProject.resolve(folder, source));
                module.argumentsOfCall = call.attributes().entries();
                module.caller = this;
                called.add(module);
                module.addCalled(block -> true, called);
            }
        }
    }

    public String folder() {
        return folder;
    }

    /** Returns the instances of the resources of one type, such as {@code helm_release}. */
    public List<EvaluatedTerraformBlock> resources(String type) {
        return instances(
                block -> block.type().equals("resource") && block.label(0).equals(type));
    }

    /**
     * Returns the instances of the resources that have one of the given {@code types} and are declared in a file that
     * matches {@code inFile}.
     */
    List<EvaluatedTerraformBlock> resources(Set<String> types, Predicate<SourceText> inFile) {
        return instances(block -> block.type().equals("resource")
                && types.contains(block.label(0))
                && inFile.test(block.range().source()));
    }

    /** Returns the instances of the top-level blocks of one type, such as {@code module} or {@code data}. */
    public List<EvaluatedTerraformBlock> blocks(String type) {
        return instances(block -> block.type().equals(type));
    }

    /**
     * Returns the template files that this module renders, as with {@code templatefile}. Calls whose path is unknown
     * are left out.
     */
    public List<TemplateFileReference> templateCalls() {
        instances(block ->
                        Set.of("resource", "data", "module", "locals", "output").contains(block.type()))
                .forEach(this::templateOfDataSource);
        return List.copyOf(templateCalls);
    }

    /**
     * Resolves a path written in a Terraform attribute. Relative paths start at the root module's folder, where
     * Terraform runs.
     */
    public String path(String written) {
        return TerraformProject.resolve(root(new HashSet<>()).folder, written);
    }

    /** Returns the value of an input variable. */
    public TemplateValue variable(String name) {
        return once(
                "var." + name,
                () -> written().stream()
                        .filter(block -> block.type().equals("variable")
                                && block.label(0).equals(name))
                        .findFirst()
                        .map(declared -> TerraformTypeConversion.convert(assigned(name, declared), declared))
                        .orElseGet(() -> project.given().getOrDefault(name, new Unknown(name))));
    }

    private TemplateValue assigned(String name, HclBlock declared) {
        TemplateValue fallback = declared.evaluate("default", scope).orElse(new Unknown(name));
        // A user's --var sets the root module's variable, as `terraform -var` does. In a called module, it applies only
        // if the value passed in is unknown.
        if (argumentsOfCall != null) {
            TemplateValue passed = argumentsOfCall.getOrDefault(name, fallback);
            return passed instanceof Unknown ? project.given().getOrDefault(name, passed) : passed;
        }
        TemplateValue given = project.given().get(name);
        if (given != null) {
            return given;
        }
        if (calls().isEmpty()) {
            return fromVariableFiles(name).orElse(fallback);
        }
        // If several `module` blocks call this module, a variable is known only where they all pass the same value.
        return calls().stream()
                .flatMap(call -> call.caller().arguments(call.block(), name, fallback).stream())
                .reduce((one, other) -> TemplateOperators.agreed(one, other, new Unknown(name)))
                .orElse(fallback);
    }

    private List<TemplateValue> arguments(HclBlock call, String name, TemplateValue fallback) {
        Map<String, HclBlock.Attribute> needed = new HashMap<>(call.attributes());
        needed.keySet().retainAll(List.of(name, "count", "for_each"));
        return Lists.map(
                EvaluatedTerraformBlock.instances(
                        new HclBlock(call.type(), call.labels(), needed, List.of(), call.range()), scope),
                instance -> instance.attributes().entries().getOrDefault(name, fallback));
    }

    /**
     * Looks up a variable in the files that Terraform loads automatically, {@code terraform.tfvars} and {@code
     * *.auto.tfvars}. The last one wins.
     */
    private Optional<TemplateValue> fromVariableFiles(String name) {
        List<String> files = project.filesIn(folder);
        return Stream.concat(
                        files.stream().filter(file -> file.matches("(.*/)?terraform\\.tfvars(\\.json)?")),
                        files.stream().filter(file -> file.matches(".*\\.auto\\.tfvars(\\.json)?")))
                .flatMap(file -> project.read(file).stream())
                .flatMap(file ->
                        Stream.ofNullable(TerraformProject.variablesOf(file).get(name)))
                .reduce((earlier, later) -> later);
    }

    private TemplateValue local(String name) {
        return once(
                "local." + name,
                () -> written().stream()
                        .filter(block -> block.type().equals("locals"))
                        .flatMap(block -> block.evaluate(name, scope).stream())
                        .findFirst()
                        .orElse(new Unknown("local." + name)));
    }

    private TemplateValue once(String reference, Supplier<TemplateValue> compute) {
        TemplateValue value = computed.get(reference);
        if (value == null) {
            value = unlessCircular(reference, compute);
            computed.put(reference, value);
        }
        return value;
    }

    private TemplateValue unlessCircular(String reference, Supplier<TemplateValue> compute) {
        if (inProgress.size() > DEEPEST_REFERENCE || !inProgress.add(reference)) {
            return new Unknown(reference);
        }
        try {
            return compute.get();
        } finally {
            inProgress.remove(reference);
        }
    }

    private List<EvaluatedTerraformBlock> instances(Predicate<HclBlock> wanted) {
        return written().stream()
                .filter(wanted)
                .flatMap(block -> EvaluatedTerraformBlock.instances(block, scope).stream())
                .toList();
    }

    private List<HclBlock> written() {
        if (written == null) {
            written = project.filesIn(folder).stream()
                    .filter(file -> file.endsWith(".tf"))
                    .flatMap(file -> project.blocksOf(file).stream())
                    .toList();
        }
        return written;
    }

    private List<TerraformProject.ModuleCall> calls() {
        if (calls == null) {
            calls = project.callsOf(folder);
        }
        return calls;
    }

    /** Returns the module in whose folder Terraform runs, and from which relative paths therefore start. */
    private TerraformModule root(Set<String> visited) {
        if (caller != null) {
            return caller.root(visited);
        }
        return calls().isEmpty() || !visited.add(folder)
                ? this
                : calls().get(0).caller().root(visited);
    }

    private String pathFromRoot() {
        String root = root(new HashSet<>()).folder;
        String up = "";
        while (!root.isEmpty() && !root.equals("/") && !root.endsWith("..") && !(folder + "/").startsWith(root + "/")) {
            root = TerraformProject.resolve(root, "..");
            up += "../";
        }
        String path =
                TerraformProject.resolve("", "./" + up + folder.substring(folder.startsWith(root) ? root.length() : 0));
        return path.isEmpty() ? "." : path;
    }

    private void templateOfDataSource(EvaluatedTerraformBlock block) {
        if (!block.type().equals("data") || block.labels().isEmpty()) {
            return;
        }
        TemplateValue variables = block.attribute("vars").orElse(new Mapping(Map.of()));
        if (block.labels().get(0).equals("kubectl_path_documents")) {
            block.text("pattern")
                    .ifPresent(
                            file -> templateCalls.add(new TemplateFileReference(path(file), variables, block.range())));
        } else if (block.labels().get(0).equals("template_file")
                && block.attribute("template").orElse(null) instanceof Text text
                && text.expanded().pieces().size() == 1
                && text.expanded().pieces().get(0) instanceof ExpandedText.Copied whole
                && !whole.range().source().name().endsWith(".tf")) {
            templateCalls.add(new TemplateFileReference(whole.range().source().name(), variables, block.range()));
        }
    }

    private TemplateValue readFile(String function, List<TemplateValue> arguments, SourceRange call) {
        Optional<String> file =
                arguments.stream().findFirst().flatMap(TemplateValue::exactText).map(this::path);
        if (file.isEmpty()) {
            return TemplateOperators.unknown(function + "()", arguments);
        }
        SourceText text = project.read(file.get()).orElse(null);
        if (text == null) {
            return new Unknown(call.text().replaceFirst("(?s),.*", ")"));
        }
        if (function.equals("file") || arguments.size() < 2) {
            return new Text(ExpandedText.of(text));
        }
        TemplateValue variables = arguments.get(1);
        if (templateCalls.stream()
                .noneMatch(known -> known.range().equals(call)
                        && known.file().equals(file.get())
                        && TemplateValueSerializer.json(known.variables())
                                .equals(TemplateValueSerializer.json(variables)))) {
            templateCalls.add(new TemplateFileReference(file.get(), variables, call));
        }
        TemplateScope names = name -> {
            TemplateValue value = TemplateOperators.index(variables, TemplateValue.of(name));
            // An argument that is passed but unknown keeps the name of its cause, which is what the user has to supply.
            boolean isPassed =
                    variables instanceof Mapping passed && passed.entries().containsKey(name);
            return value instanceof Unknown
                    ? project.given().getOrDefault(name, isPassed ? value : new Unknown(name))
                    : value;
        };
        try {
            return new Text(TemplateExpander.expand(HclTemplateParser.file(text), TerraformFunctions.scope(names)));
        } catch (InputException malformed) {
            // The module may render templates that have nothing to do with Ray, so a malformed one yields an unknown
            // value instead of an error.
            return new Unknown(file.get());
        }
    }

    private final class ModuleScope implements TemplateScope {
        @Override
        public TemplateValue lookUp(String name) {
            return project.given().getOrDefault(name, new Unknown(name));
        }

        @Override
        public TemplateValue lookUp(String name, String member) {
            return switch (name) {
                case "var" -> variable(member);
                case "local" -> local(member);
                case "path" -> TemplateValue.of(member.equals("module") ? pathFromRoot() : ".");
                default -> lookUp(name + "." + member);
            };
        }

        @Override
        public TemplateValue call(String function, List<TemplateValue> arguments, SourceRange call) {
            return function.equals("file") || function.equals("templatefile")
                    ? readFile(function, arguments, call)
                    : TerraformFunctions.apply(function, arguments);
        }
    }
}
