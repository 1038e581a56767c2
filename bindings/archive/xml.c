/* The open elements lie on the Lua stack. No error may jump out of a handler, since expat does not
 * free a parser that was left there. */
#include "xml.h"

#include <expat.h>
#include <limits.h>
#include <stdbool.h>

#include "glue.h"

#define PARSER "rezmela.XmlParser"

enum { MAX_DEPTH = 64, MAX_ELEMENTS = 500000, SPARE_SLOTS = 8 };

typedef struct parsing {
  lua_State *L;
  XML_Parser parser;
  int depth, elements;
  const char *refusal; /* A format for `limit`. */
  int limit;
  bool raised;
} parsing;

static void stop(parsing *job, const char *refusal, int limit) {
  job->refusal = refusal;
  job->limit = limit;
  XML_StopParser(job->parser, XML_FALSE);
}

/* Calls `function` with the values on the top of the stack. An error is left there. */
static void protect(parsing *job, lua_CFunction function, int values, int results) {
  lua_pushcfunction(job->L, function);
  lua_insert(job->L, -values - 1);
  if (lua_pcall(job->L, values, results, 0) == LUA_OK) return;
  job->raised = true;
  stop(job, "", 0);
}

static int append(lua_State *L) {
  lua_rawseti(L, 1, (lua_Integer)lua_rawlen(L, 1) + 1);
  return 0;
}

static int append_text(lua_State *L) {
  lua_pushlstring(L, lua_touserdata(L, 2), (size_t)lua_tointeger(L, 3));
  return append(L);
}

static int push_element(lua_State *L) {
  const char *name = lua_touserdata(L, 1), **attributes = lua_touserdata(L, 2);
  lua_createtable(L, 1, 1);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "name");
  if (!*attributes) return 1;
  lua_newtable(L);
  for (; *attributes; attributes += 2) {
    lua_pushstring(L, attributes[1]);
    lua_setfield(L, -2, attributes[0]);
  }
  lua_setfield(L, -2, "attributes");
  return 1;
}

static void open_element(void *context, const char *name, const char **attributes) {
  parsing *job = context;
  if (++job->depth > MAX_DEPTH) stop(job, "elements are nested over %d deep", MAX_DEPTH);
  if (++job->elements > MAX_ELEMENTS) stop(job, "there are over %d elements", MAX_ELEMENTS);
  if (job->refusal) return;
  lua_pushlightuserdata(job->L, (void *)name);
  lua_pushlightuserdata(job->L, (void *)attributes);
  protect(job, push_element, 2, 1);
}

static void close_element(void *context, const char *name) {
  (void)name;
  parsing *job = context;
  job->depth--;
  if (job->refusal) return;
  lua_pushvalue(job->L, -2);
  lua_insert(job->L, -2);
  protect(job, append, 2, 0);
}

static void add_text(void *context, const char *text, int size) {
  parsing *job = context;
  if (job->refusal) return;
  lua_pushvalue(job->L, -1);
  lua_pushlightuserdata(job->L, (void *)text);
  lua_pushinteger(job->L, size);
  protect(job, append_text, 3, 0);
}

/* A document type could define entities, which expand without bound. */
static void refuse_doctype(void *context, const char *name, const char *system, const char *public,
                           int has_subset) {
  (void)name, (void)system, (void)public, (void)has_subset;
  stop(context, "a DOCTYPE is not allowed", 0);
}

static int parser_close(lua_State *L) {
  XML_ParserFree(rz_take_box(L, 1, PARSER));
  return 0;
}

static int parse_xml(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  luaL_argcheck(L, size <= INT_MAX, 1, "too long");
  luaL_checkstack(L, MAX_DEPTH + SPARE_SLOTS, NULL);
  void **box = rz_new_box(L, PARSER, 0);
  lua_toclose(L, -1);
  parsing job = {.L = L, .parser = *box = XML_ParserCreate("UTF-8")};
  if (!job.parser) rz_check_status(L, RZ_ERR_MEMORY, "read XML");
  XML_SetUserData(job.parser, &job);
  XML_SetElementHandler(job.parser, open_element, close_element);
  XML_SetCharacterDataHandler(job.parser, add_text);
  XML_SetStartDoctypeDeclHandler(job.parser, refuse_doctype);
  lua_newtable(L);
  if (XML_Parse(job.parser, text, (int)size, XML_TRUE) == XML_STATUS_OK) {
    lua_rawgeti(L, -1, 1);
    return 1;
  }
  if (job.raised) return lua_error(L);
  rz_refuse(L, job.refusal ? job.refusal : XML_ErrorString(XML_GetErrorCode(job.parser)),
            job.limit);
  lua_pushinteger(L, (lua_Integer)XML_GetCurrentLineNumber(job.parser));
  return 3;
}

void rz_push_xml_parser(lua_State *L) {
  static const luaL_Reg no_methods[] = {{NULL, NULL}};
  rz_define_type(L, PARSER, no_methods, parser_close);
  lua_pushcfunction(L, parse_xml);
}
