// SDL brings Khronos's headers to every system. Nothing is linked: the calls are looked up at run time.
#define SDL_USE_BUILTIN_OPENGL_DEFINITIONS
#define GL_GLEXT_PROTOTYPES
#include "../late.h"
#include <SDL2/SDL_egl.h>
#include <SDL2/SDL_opengl.h>

#define EGL_CALLS(X)                                                                                       \
  X(eglGetProcAddress) X(eglInitialize) X(eglBindAPI) X(eglChooseConfig) X(eglCreateContext)               \
  X(eglMakeCurrent) X(eglQueryContext) X(eglGetCurrentContext) X(eglGetCurrentDisplay)
LATE_LIBRARY(EGL, EGL_CALLS, "libEGL.so.1")

// OpenGL 3.3 and OpenGL ES 3.0 both have these. They come from whoever made the context.
#define GL_CALLS(X)                                                                                        \
  X(glGetIntegerv) X(glGetError) X(glGetString) X(glGetStringi) X(glEnable) X(glDisable) X(glFinish)       \
  X(glViewport) X(glClear) X(glColorMask) X(glBlendFunc) X(glDrawArrays) X(glGenVertexArrays)              \
  X(glBindVertexArray) X(glGenTextures) X(glDeleteTextures) X(glActiveTexture) X(glBindTexture)            \
  X(glTexParameteri) X(glTexImage2D) X(glTexSubImage2D) X(glCopyTexSubImage2D) X(glGenFramebuffers)        \
  X(glDeleteFramebuffers) X(glBindFramebuffer) X(glFramebufferTexture2D) X(glGenBuffers) X(glDeleteBuffers) \
  X(glBindBuffer) X(glBufferData) X(glReadPixels) X(glMapBufferRange) X(glUnmapBuffer) X(glCreateShader)   \
  X(glShaderSource) X(glCompileShader) X(glGetShaderInfoLog) X(glDeleteShader) X(glCreateProgram)          \
  X(glAttachShader) X(glLinkProgram) X(glGetProgramiv) X(glGetProgramInfoLog) X(glUseProgram)              \
  X(glGetUniformLocation) X(glUniform1i) X(glUniform1fv) X(glUniform2f) X(glUniform4f)
#define GL_LOOK_UP(function) &&(calls.function = lookUp(#function))

typedef struct {
  bool isLoaded;
  GL_CALLS(LATE_POINTER)
} GLCalls;

static inline GLCalls loadGLCalls(void *(*lookUp)(const char *)) {
  GLCalls calls = {0};
  calls.isLoaded = true GL_CALLS(GL_LOOK_UP);
  return calls;
}
