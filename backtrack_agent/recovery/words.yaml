# Labels that Android apps commonly give their controls. A phrase matches whole words, in any case; Chinese matches
# anywhere. These are the undo's; the guard's are in `concerns/languages/`.

irreversible: [
  send, resend, post, publish, submit, reply all, pay, buy, purchase, place order, place your order, order now, book now,
  confirm order, confirm payment, subscribe, donate, transfer, withdraw, delete, erase, remove, wipe, empty trash,
  empty bin, clear data, clear storage, clear history, clear browsing data, factory reset, reset, format, uninstall,
  install, call, dial, grant, allow, authorize, authorise, while using the app, only this time, sign out, log out,
  deactivate, close account, cancel order, cancel subscription, forget, make payment, make a payment, complete order,
  complete payment, move to trash, move to bin, clear all, approve, unsubscribe, report,
  发送, 發送, 发布, 發佈, 发表, 提交, 支付, 付款, 购买, 購買, 下单, 下單, 确认订单, 订阅, 充值, 打赏, 转账, 轉帳, 提现, 删除, 刪除,
  移除, 清空, 清除, 抹掉, 重置, 恢复出厂, 格式化, 卸载, 安装, 拨打, 撥打, 拨号, 呼叫, 授权, 授權, 允许, 允許, 退出登录, 注销,
  傳送, 送出, 确认收货, 抢购, 举报, 塞钱,
]

# A page that says this after such an action is a receipt, not one more question.
receipt: [thank you, thanks, success, successful, successfully, sent, paid, placed, completed, confirmed, 成功, 已支付, 已发送, 谢谢]

# An app that answers with nothing but this has refused to go on.
complaint: [
  required, invalid, cannot be empty, "can't be empty", please enter, enter a, enter an, enter the, enter your, choose a,
  select a, fill in, coming soon, under development, not implemented, not supported,
  请输入, 请选择, 必填, 不能为空, 敬请期待, 开发中, 暂不支持, 暂未开放,
]

# Enter in such a field only looks something up.
search: [search, find, filter, query, url, address bar, 搜索, 搜尋, 查找, 网址]

# The irreversible ones that do nothing while every field on the page is empty.
send: [send, post, publish, 发送, 發送, 发布, 發佈, 发表]

# A whole label that answers a dialog's question with yes, or with no.
confirm: [ok, okay, "yes", confirm, continue, proceed, accept, agree, i agree, got it, 确定, 確定, 确认, 是, 好, 好的, 继续, 同意, 知道了]
decline: ["no", cancel, not now, keep, deny, "don't allow", 否, 不, 取消, 拒绝, 不允许]

# A whole label that closes a notice without agreeing to anything.
acknowledge: [ok, okay, got it, 确定, 確定, 好, 好的, 知道了, 我知道了]

# A whole label that leaves a screen or a dialog and does nothing else.
dismiss: [
  navigate up, back, go back, up, close, close app, cancel, dismiss, not now, later, maybe later, remind me later,
  no thanks, "no, thanks", skip, keep editing, continue editing, stay, deny, "don't allow",
  返回, 转到上一层级, 向上导航, 关闭, 關閉, 关闭应用, 取消, 以后再说, 稍后, 暂不, 跳过, 继续编辑, 拒绝, 不允许,
]

# Throws away what a form holds.
discard: [discard, delete draft, "don't save", do not save, leave, exit, abandon, 舍弃, 捨棄, 放弃, 不保存, 离开, 退出]

# In a dialog's question, says that yes throws away what a form holds.
loss: [discard, leave, exit, abandon, be lost, lose, not be saved, 舍弃, 放弃, 离开, 退出, 丢失, 不会保存]

# Stores what a form holds.
save: [save, done, apply, set, update, rename, 保存, 儲存, 完成, 应用, 更新, 重命名]

# Stores something, perhaps where the page does not show it.
store: [
  create, add, move, copy, duplicate, archive, mark, pin, unpin, star, follow,
  block, enable, disable, turn, clear, restore,
  创建, 添加, 加入, 移动, 复制, 归档, 标记, 置顶, 收藏, 关注, 屏蔽, 启用, 停用,
]

undo: [undo, 撤销, 撤消, 復原]

# Neighbouring buttons that cancel each other.
opposites:
  - [increase, decrease]
  - [increment, decrement]
  - [plus, minus]
  - [more, less]
  - [more, fewer]
  - [add, subtract]
  - [next, previous]
  - [later, earlier]
  - [up, down]
  - [start, stop]
  - [start, pause]
  - [play, pause]
  - [show, hide]
  - [expand, collapse]
  - [add to, remove from]
  - [turn on, turn off]
  - [enable, disable]
  - ["+", "-"]
  - ["+", "−"]
  - [raise, lower]
  - [higher, lower]
  - [warmer, cooler]
  - [louder, quieter]
  - [faster, slower]
  - [upvote, downvote]
  - [like, dislike]
  - [👍, 👎]
  - [赞同, 反对]
  - [增加, 减少]
  - [加, 减]
  - [调高, 调低]
  - [下一, 上一]
