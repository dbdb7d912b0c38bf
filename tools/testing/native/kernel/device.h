/* SPDX-License-Identifier: GPL-2.0-only */
/* Modules, devices, files and processes. The one process may do anything. */

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/stat.h>

#define THIS_MODULE			NULL
#define NOTHING				static_assert(true)
#define EXPORT_SYMBOL_GPL(name)		NOTHING
#define MODULE_DESCRIPTION(text)	NOTHING
#define MODULE_LICENSE(text)		NOTHING
#define MODULE_PARM_DESC(name, text)	NOTHING
#define GPUPERF_IMPORT_NS(name)		NOTHING
#define module_param(name, type, mode)	NOTHING
#define module_init(function)		static void *const init_ __maybe_unused = function
#define module_exit(function)		static void *const exit_ __maybe_unused = function

#define TRACE_EVENT(name, prototype, ...) static inline void trace_##name(prototype) {} NOTHING
#define TP_PROTO(...)			__VA_ARGS__

#define PCI_VENDOR_ID_ATI		0x1002
#define PCI_VENDOR_ID_INTEL		0x8086

struct class { const char *name; };

/* Nothing may keep a file open past its device. */
struct device {
	const struct class *class;
	struct device *parent;
	dev_t devt;
	void (*release)(struct device *dev);
};

struct cdev { void *owner; const struct file_operations *ops; };

#define MINOR(devt)			((unsigned int)(devt))
#define DEFINE_IDA(name)		int name
#define ida_alloc_max(ida, most, gfp)	((*(ida))++ % ((most) + 1))
#define ida_free(ida, index)		((void)(index))
#define alloc_chrdev_region(devt, ...)	0
#define unregister_chrdev_region(...)	((void)0)
#define class_register(class)		0
#define class_unregister(class)		((void)0)
#define device_initialize(dev)		((void)0)
#define get_device(dev)			abort()
#define put_device(dev)			(dev)->release(dev)
#define dev_name(dev)			"native"
#define dev_set_name(dev, ...)		0
#define dev_err(dev, ...)		((void)(dev), (void)snprintf(NULL, 0, __VA_ARGS__))
#define dev_info			dev_err
#define cdev_init(cdev, fops)		((void)0)
#define cdev_device_add(cdev, dev)	0
#define cdev_device_del(cdev, dev)	((void)0)

struct address_space { int unused; };
typedef struct poll_table_struct poll_table;
struct vm_area_struct;

struct inode {
	mode_t i_mode;
	unsigned long i_ino;
	struct cdev *i_cdev;
	struct address_space *i_mapping;
};

struct file {
	const struct file_operations *f_op;
	unsigned int f_flags;
	struct address_space *f_mapping;
	void *private_data;
	struct inode inode;
};

struct file_operations {
	void *owner;
	int (*open)(struct inode *inode, struct file *file);
	int (*release)(struct inode *inode, struct file *file);
	ssize_t (*read)(struct file *file, char *buffer, size_t size, loff_t *pos);
	__poll_t (*poll)(struct file *file, struct poll_table_struct *table);
	int (*mmap)(struct file *file, struct vm_area_struct *vma);
	long (*unlocked_ioctl)(struct file *file, unsigned int command, unsigned long arg);
	void *compat_ioctl;
};

#define compat_ptr_ioctl		NULL
#define stream_open(inode, file)	0
#define poll_wait(file, queue, table)	((void)0)
#define file_inode(file)		(&(file)->inode)
#define fget(fd)			NULL
#define fput(file)			((void)0)
#define get_file(file)			(file)
#define get_unused_fd_flags(flags)	(-EMFILE)
#define put_unused_fd(fd)		abort()
#define fd_install(fd, file)		abort()

struct seq_file { FILE *out; };
#define seq_printf(m, ...)		fprintf((m)->out, __VA_ARGS__)
#define seq_puts(m, text)		fputs(text, (m)->out)
#define seq_putc(m, c)			fputc(c, (m)->out)

#define capable(capability)		true
#define perfmon_capable()		true
#define task_tgid(task)			NULL
#define task_tgid_nr(task)		1
#define get_pid(pid)			NULL
#define put_pid(pid)			((void)0)
#define pid_vnr(pid)			1

/* There is no dma-buf to import. */
struct dma_buf { size_t size; struct file *file; };
struct dma_buf_attachment { struct dma_buf *dmabuf; };
struct iosys_map { void *vaddr; bool is_iomem; };

#define FMODE_WRITE				0
#define f_mode					f_flags
#define iosys_map_set_vaddr(map, address)	(*(map) = (struct iosys_map){ address })
#define dma_buf_get(fd)				ERR_PTR(-EBADF)
#define dma_buf_put(buffer)			abort()
#define dma_buf_begin_cpu_access(...)		(abort(), 0)
#define dma_buf_end_cpu_access(buffer, way)	((void)(buffer), abort())
#define dma_resv_test_signaled(...)		(abort(), false)
#define dma_resv_wait_timeout(...)		(abort(), 0)
#define dma_buf_attach(...)			(abort(), NULL)
#define dma_buf_detach(...)			abort()
#define dma_buf_map_attachment_unlocked		dma_buf_attach
#define dma_buf_unmap_attachment_unlocked	dma_buf_detach
#define dma_buf_vmap_unlocked			dma_buf_attach
#define dma_buf_vunmap_unlocked			dma_buf_detach
