"""A Nextflow module and a script in bin/ for each stage, and the workflow's list of emits."""

from dataclasses import MISSING, dataclass
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

import yaml  # type: ignore[import-untyped]

from methylfill.core.options import flag
from methylfill.formats.writing.file_list import LIST_FILE
from methylfill.stages.registry import STAGES
from methylfill.stages.stage import Destination, Stage
from methylfill.wrappers.launch import value_type

from .rendering import NOTICE, ROOT, companion, extension, options_of, render, usual_place

HANDWRITTEN = ("check_launch", "multiqc")
# Scripts in bin/ that are no stage: the module of each one's `main`, and what it does.
ADAPTERS = {
    "check_launch": ("launch", "Check a launch of the pipeline, for the Nextflow process METHYLFILL_CHECK_LAUNCH."),
    "galaxy": ("galaxy", "Run a command for a Galaxy tool, and put what it says in the words of the tool's form."),
}
# Any other stage is process_medium.
LABELS = {
    "process_single": ("annotation fetch",),
    "process_low": ("annotate", "export", "simulate"),
    "process_high": ("impute", "sporadic", "morel", "osmi", "shard split", "evaluate"),
}
# Channels that gather several outputs: a pattern for their paths in a run, and a description.
BUNDLES = {
    "ages": ("age_*.tsv", "Age acceleration and accuracy, if the sample sheet has ages."),
    "tables": ("qc/*", "The QC tables."),
}
PREFIX = "${prefix}"
PREFIXES = {"shard fill": "inputs.baseName.replace('shard', 'part')"}  # Any other is meta.id.


@dataclass(frozen=True)
class Argument:
    """An element of a module's input tuple, with the words that it puts on the command line."""

    name: str
    declaration: str
    words: str
    description: str


@dataclass(frozen=True)
class Emit:
    name: str
    path: str
    description: str
    optional: bool = False
    folder: bool = False

    @property
    def declaration(self) -> str:
        several = ", arity: '1..*'" if "*" in self.path and not self.optional else ""
        return f'tuple val(meta), path("{self.path}"{several}), emit: {self.name}' + ", optional: true" * self.optional


INPUTS = "path(inputs, stageAs: 'input?/*', arity: '1..*')"
PLATFORMS = Argument("platforms", "val(platforms)", "${quoted(platforms)}", "Names of platforms, or `all`.")
OPTIONS = (
    Argument(
        "options",
        "val(options)",
        "${quoted(options.collect { word -> word instanceof Path ? staged.next() : word })}",
        "Command-line words, such as `['--samples', file('sheet.csv')]`. May be empty.",
    ),
    Argument(
        "option_files",
        "path(option_files, stageAs: 'option?/*', arity: '0..*')",
        "",
        "The files among `options`, in their order, so that they are staged. May be empty.",
    ),
)


def _arguments(stage: Stage) -> list[Argument]:
    """The inputs, the options as words, and each option that must name a file or a folder."""
    arguments = []
    if stage.name == "annotation fetch":
        arguments.append(PLATFORMS)
    elif stage.inputs:
        declaration = INPUTS if stage.inputs.many else "path(inputs)"
        arguments.append(Argument("inputs", declaration, "${quoted(inputs)}", stage.inputs.description))
    options = options_of(stage)
    files = [declared for declared in options if declared.default is MISSING and value_type(declared) is Path]
    if not files or len(files) < len(options):
        arguments += OPTIONS
    for declared in files:
        name, description = declared.name, declared.metadata["help"]
        if name == "parts":  # Its files come from many tasks, and staging makes a folder of them.
            arguments.append(Argument(name, f"path({name}, stageAs: '{name}/*')", f"--{name} {name}", description))
        else:
            arguments.append(Argument(name, f"path({name})", f"{flag(name)} ${{quoted({name})}}", description))
    return arguments


def _places(stage: Stage) -> dict[Destination, str]:
    """The main output is named by ext.prefix, and the others as in a run."""
    main = stage.destinations[0]
    places = {destination: usual_place(destination) for destination in stage.destinations}
    if stage.name != "run":
        places[main] = PREFIX if main.folder else PREFIX + extension(main.outputs[0])
    return places


def _emits(stage: Stage) -> list[Emit]:
    emits = []
    for number, (destination, place) in enumerate(_places(stage).items()):
        paths = destination.paths(Path(place))
        if not number and destination.folder and [output.kind for output in paths] == ["files"]:
            emits += [Emit(output.name, place, output.description, folder=True) for output in paths]
            continue
        emits += [Emit(output.name, str(path), output.description, output.optional) for output, path in paths.items()]
        if marks := [found for output, path in paths.items() if (found := companion(output, str(path)))]:
            emits.append(Emit("marks", marks[0], "The table's filled cells. Keep it beside the table.", True))
        if destination.listed:
            emits.append(Emit("file_list", str(Path(place, LIST_FILE)), "The list of the files that were written."))
        for name, (pattern, description) in BUNDLES.items():
            if members := [output for output in paths if fnmatch(output.file, pattern)]:
                path = paths[members[0]].with_name(PurePosixPath(pattern).name)
                emits.append(Emit(name, str(path), description, all(output.optional for output in members)))
    return emits


def _stub(emits: list[Emit]) -> list[str]:
    def word(path: str) -> str:
        return f'${{quoted("{path}")}}' if PREFIX in path else path

    made = [emit for emit in emits if not emit.optional and emit.name not in BUNDLES]
    folders = {emit.path if emit.folder else str(PurePosixPath(emit.path).parent) for emit in made} - {"."}
    fillers = {".gz": "gzip < /dev/null >", ".json": """echo '{"data": {}}' >"""}
    return [f"mkdir -p {word(folder)}" for folder in sorted(folders)] + [
        f"{fillers.get(PurePosixPath(emit.path).suffix, 'touch')} {word(emit.path.replace('*', '0'))}"
        for emit in made
        if not emit.folder
    ]


def _process(stage: Stage) -> str:
    places = _places(stage)
    return render(
        "main.nf",
        stage=stage,
        label=next((label for label, names in LABELS.items() if stage.name in names), "process_medium"),
        arguments=(arguments := _arguments(stage)),
        takes_options=OPTIONS[0] in arguments,
        downloads=PLATFORMS in arguments,
        prefix=any(PREFIX in place for place in places.values()) and PREFIXES.get(stage.name, "meta.id"),
        destinations=[
            f"{flag(destination.option)} " + (f'${{quoted("{place}")}}' if PREFIX in place else place)
            for destination, place in places.items()
        ],
        emits=(emits := _emits(stage)),
        stub=_stub(emits),
    )


def _meta(stage: Stage) -> str:
    def entry(name: str, kind: str, description: str) -> dict[str, Any]:
        return {name: {"type": kind, "description": description}}

    def meta() -> dict[str, Any]:
        return entry("meta", "map", "The cohort, such as `[id: 'blood']`.")

    inputs = [
        entry(argument.name, "list" if argument.declaration.startswith("val") else "file", argument.description)
        for argument in _arguments(stage)
    ]
    outputs = {
        emit.name: [[meta(), entry(emit.path, "directory" if emit.folder else "file", emit.description)]]
        for emit in _emits(stage)
    }
    versions = [
        entry("process", "string", "The name of the process."),
        entry("tool", "string", "The name of the tool."),
        entry("version", "eval", "Its version. Also sent to the `versions` topic."),
    ]
    tool = {"description": "Fills missing DNA-methylation values and scores epigenetic clocks.", "licence": ["MIT"]}
    described = {
        "name": f"methylfill_{stage.identifier}",
        "description": stage.summary,
        "keywords": ["methylation", "imputation", "epigenetics"],
        "tools": [{"methylfill": tool}],
        "input": [[meta(), *inputs]],
        "output": outputs | {"versions": [versions]},
    }
    return f"# {NOTICE}\n{yaml.safe_dump(described, sort_keys=False, width=120, allow_unicode=True)}"


def _workflow(path: Path) -> str:
    """The workflow is written by hand, apart from its emits, which are those of `run`."""
    before, _, rest = (ROOT / path).read_text(encoding="utf-8").partition("    emit:\n")
    emits = _emits(STAGES["run"])
    width = max(len(emit.name) for emit in emits)
    lines = ["    // Each is [meta, files]. `make forms` writes this list.\n"]
    lines += [f"    {emit.name:<{width}} = METHYLFILL_RUN.out.{emit.name}\n" for emit in emits]
    return before + "    emit:\n" + "".join(lines) + rest[rest.index("}\n") :]


def generated() -> dict[Path, str]:
    workflow = Path("workflows/methylfill.nf")
    files = {workflow: _workflow(workflow)}
    for stage in STAGES.values():
        folder, process = Path("modules/local", stage.identifier), f"METHYLFILL_{stage.identifier.upper()}"
        files[folder / "main.nf"] = _process(stage)
        files[folder / "meta.yml"] = _meta(stage)
        files[folder / "environment.yml"] = render("environment.yml")
        files[Path(f"bin/methylfill_{stage.identifier}.py")] = render(
            "script.py",
            purpose=f"`methylfill {stage.name}`, for the Nextflow process {process}.",
            module="cli.main",
            words=stage.name.split(),
        )
    for name, (module, purpose) in ADAPTERS.items():
        script = render("script.py", purpose=purpose, module=f"wrappers.{module}", words=[])
        files[Path(f"bin/methylfill_{name}.py")] = script
    return files
