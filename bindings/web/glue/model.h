#ifndef LADE_WEB_MODEL_H
#define LADE_WEB_MODEL_H

#include "reply.h"

/* Put a model before any of its scenes, which name its nodes by number. */
void lade_web_put_model(const char *key, const lade_model *model);
void lade_web_put_model_scene(const char *key, const lade_model_scene *scene);
void lade_web_put_primitive(const char *key, const lade_model_primitive *primitive);

#endif
