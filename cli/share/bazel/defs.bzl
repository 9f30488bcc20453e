"""Rules for Bazel. See surftool-build(7).

The program, the recipe and `srcs` are an action's only inputs, and it gets no environment. Its key
is therefore the same in every checkout, and a remote cache can answer it.
"""

_COMMON = {
    "recipe": attr.label(mandatory = True, allow_single_file = [".yaml", ".yml"]),
    "srcs": attr.label_list(
        allow_files = True,
        doc = "Every file that the recipe reads, side files included.",
    ),
    "options": attr.string_list(doc = "More flags for surftool."),
}

def _tool(cfg):
    return attr.label(
        default = Label("//:surftool"),
        allow_single_file = True,
        executable = True,
        cfg = cfg,
    )

def _bake(ctx):
    recipe = ctx.file.recipe
    if ctx.attr.outs:
        stem = recipe.basename[:-len(recipe.extension) - 1]
        digests = ctx.actions.declare_file("%s/%s.fnv" % (ctx.label.name, stem))
        outputs = [digests] + [
            ctx.actions.declare_file("%s/%s" % (ctx.label.name, name))
            for name in ctx.attr.outs
        ]
        folder = digests.dirname
    else:
        outputs = [ctx.actions.declare_directory(ctx.label.name)]
        folder = outputs[0].path

    # Bazel counts an action as one CPU. The thread count never changes a result.
    ctx.actions.run(
        executable = ctx.executable.tool,
        arguments = ["build", recipe.path, "-q", "-j", str(ctx.attr.threads), "-o", folder] +
                    ctx.attr.options,
        inputs = [recipe] + ctx.files.srcs,
        outputs = outputs,
        mnemonic = "SurftoolBake",
        progress_message = "Baking %s" % recipe.short_path,
    )
    return DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))

surftool_bake = rule(
    doc = "Bakes a recipe into a folder that has the target's name.",
    implementation = _bake,
    attrs = dict(
        _COMMON,
        outs = attr.string_list(
            doc = "The recipe's outputs. Without it, the result is the whole folder.",
        ),
        threads = attr.int(default = 1),
        tool = _tool("exec"),
    ),
)

def _quoted(word):
    return "'" + word.replace("'", "'\\''") + "'"

_CHECK = """#!/bin/sh
exec {command} --junit "$XML_OUTPUT_FILE" --report "$TEST_UNDECLARED_OUTPUTS_DIR" "$@"
"""

def _check(ctx):
    digests = [file for file in ctx.files.golden if file.extension == "fnv"]
    if not digests:
        fail("`golden` holds no .fnv file; make it with `surftool check --update`")
    words = [
        "./" + ctx.executable.tool.short_path,
        "check",
        ctx.file.recipe.short_path,
        "--golden",
        digests[0].short_path[:-len(digests[0].basename)] or ".",
    ] + ctx.attr.options
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        script,
        _CHECK.format(command = " ".join([_quoted(word) for word in words])),
        is_executable = True,
    )
    files = [ctx.executable.tool, ctx.file.recipe] + ctx.files.srcs + ctx.files.golden
    return DefaultInfo(executable = script, runfiles = ctx.runfiles(files))

surftool_check_test = rule(
    doc = "Bakes a recipe in memory and compares it with its goldens.",
    implementation = _check,
    test = True,
    attrs = dict(
        _COMMON,
        golden = attr.label_list(
            mandatory = True,
            allow_files = True,
            doc = "The recipe's .fnv file, and any golden pictures beside it.",
        ),
        tool = _tool("target"),
    ),
)
