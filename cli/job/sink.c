#include "job/sink.h"

#include "base/text.h"
#include "codec/gltf/glb_write.h"
#include "job/running.h"

static surf_status expect(void *user, const char *output, const surf_place *places, size_t count,
                          surf_error *err) {
    return job_expect(user, output, places, count, err);
}

static surf_status take_picture(void *user, const char *output, const surf_place *place,
                                const surf_image *image, surf_error *err) {
    return job_emit_image(user, output, *place, image, err);
}

static surf_status link_picture(void *user, const char *output, const surf_place *place,
                                const char **name, surf_error *err) {
    return job_output_link(user, "model", output, *place, name, err);
}

surf_status job_check_flat_model(const job *job, surf_error *err) {
    const job_output *output = job_find_output(job, "model");
    if (!output || !surf_ends_with(output->name, ".gltf")) return SURF_OK;
    return REFUSE_NODE(job->recipe_path, output->node, err,
                       "this export is binary glTF, but its path is `%s`; end it in .glb",
                       output->name);
}

static surf_status take_model(void *user, const surf_model *model, surf_error *err) {
    surf_buffer file = {0};
    surf_status status = glb_write(model, &file, err);
    if (status == SURF_OK)
        status = job_emit_bytes(user, "model", SURF_ONLY, surf_buffer_bytes(&file), err);
    surf_buffer_free(&file);
    return status;
}

static void take_fact(void *user, const surf_fact *fact) {
    job_add_fact(user, *fact);
}

surf_sink job_sink(job *job, const job_input *input) {
    for (size_t i = 0; i < job->output_count; i++) job->wanted[i] = job->outputs[i].port->name;
    job->wanted[job->output_count] = NULL;
    return (surf_sink){.struct_size = sizeof(surf_sink),
                       .only_lists = job->only_lists,
                       .wanted = job->wanted,
                       .input_name = input ? job_input_name(input) : NULL,
                       .expect = expect,
                       .picture = take_picture,
                       .link = link_picture,
                       .model = take_model,
                       .fact = take_fact,
                       .user = job};
}

surf_status job_emit_images(job *job, const surf_result *pictures, size_t count, surf_error *err) {
    surf_run run = {.ctx = &job->ctx, .sink = job_sink(job, NULL)};
    return surf_emit_all(&run, pictures, count, err);
}
